import ipaddr from 'ipaddr.js';

/** Some proxies append the client's port, which differs for each connection. */
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;

/** What counts as one client: an IPv4 address, or an IPv6 /64, since one home is given at least that. */
export function addressGroup(address: string): string {
  if (!address.includes(':')) return address.slice(0, 15);
  const bare = address.replace(WITH_PORT, '$1$2');
  if (!ipaddr.isValid(bare)) return 'unknown';
  const parsed = ipaddr.process(bare);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}
