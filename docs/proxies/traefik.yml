# Puts shop.example behind the queue "sale": a dynamic configuration for Traefik 3's file provider.
# It has not been tested. While Fairline is unreachable, only the exempt paths are served.

http:
  routers:
    fairline:
      priority: 40
      rule: Host(`shop.example`) && PathRegexp(`^/_fairline/(q/|v1/queues/|socket\.io/|\.well-known/jwks\.json$)`) && !PathRegexp(`\.\.`)
      middlewares: [fairline-clean, fairline-mount]
      service: fairline
    exempt:
      priority: 30
      # A path that the site might resolve to another is always checked.
      rule: Host(`shop.example`) && (PathPrefix(`/static/`) || Path(`/payments/callback`)) && !PathRegexp(`\.\.|[;%\\]`)
      middlewares: [fairline-clean]
      service: site
    logout:
      priority: 20
      rule: Host(`shop.example`) && Path(`/logout`)
      middlewares: [fairline-clean, fairline-finish]
      service: site
    site:
      priority: 10
      rule: Host(`shop.example`)
      middlewares: [fairline-clean, fairline-gate]
      service: site

  middlewares:
    # A visitor may not send the gate's reply headers, nor the queue's userIdHeader (here X-User-Id).
    fairline-clean:
      headers:
        customRequestHeaders: { Fairline-Ticket-Id: '', Fairline-User-Id: '', X-User-Id: '' }
    fairline-mount:
      stripPrefix:
        prefixes: [/_fairline]
    fairline-gate:
      forwardAuth:
        address: http://127.0.0.1:3000/v1/gate/sale/forward
        trustForwardHeader: false
        authRequestHeaders: [Accept, Cookie, Fairline-Pass, Referer, Sec-Fetch-Mode]
        authResponseHeaders: [Fairline-Ticket-Id, Fairline-User-Id]
    fairline-finish:
      forwardAuth:
        address: http://127.0.0.1:3000/v1/gate/sale/finish
        trustForwardHeader: false
        authRequestHeaders: [Cookie, Fairline-Pass]

  services:
    site:
      loadBalancer:
        servers: [{ url: 'http://127.0.0.1:8080' }]
    fairline:
      loadBalancer:
        servers: [{ url: 'http://127.0.0.1:3000' }]
