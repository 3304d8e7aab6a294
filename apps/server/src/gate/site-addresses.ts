import type { AddressInfo, Server, Socket } from 'node:net';
import { Inject, Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { MAX_RETURN_LENGTH, type QueueSettings, Refusal, waitingUrl } from '#protocol';
import { SERVER_CONFIG, type ServerConfig } from '../config/server-config.ts';
import { isWithin } from '../http/address-ranges.ts';

/** Where Fairline is, which proxies it believes, and where it may send a browser. */
@Injectable()
export class SiteAddresses {
  private readonly trusted = new WeakMap<Socket, boolean>();
  private own: URL | undefined;

  constructor(
    private readonly adapterHost: HttpAdapterHost,
    @Inject(SERVER_CONFIG) private readonly config: ServerConfig,
  ) {}

  get publicUrl(): URL {
    if (!this.own) {
      const { port } = (this.adapterHost.httpAdapter.getHttpServer() as Server).address() as AddressInfo;
      const { host, publicUrl } = this.config;
      const name =
        host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
      this.own = new URL(publicUrl ?? `http://${name}:${port}`);
    }
    return this.own;
  }

  isTrustedProxy(socket: Socket): boolean {
    let trusted = this.trusted.get(socket);
    if (trusted === undefined)
      this.trusted.set(socket, (trusted = isWithin(this.config.trustProxy, socket.remoteAddress)));
    return trusted;
  }

  /** Checks a `return` address, which may be relative to Fairline's own origin. */
  returnUrl(settings: QueueSettings, text: string): URL {
    const url = text.length <= MAX_RETURN_LENGTH ? URL.parse(text, this.publicUrl.origin) : null;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new Refusal(
        'invalid_request',
        'return must be an http or https address of up to 4,096 characters.',
      );
    }
    if (url.origin === this.publicUrl.origin || settings.allowedOrigins.includes(url.origin)) return url;
    throw new Refusal(
      'invalid_request',
      `return leads to ${url.origin}, which is neither in FAIRLINE_PUBLIC_URL nor among the queue's allowedOrigins.`,
    );
  }

  /** A proxy that asks the gate also mounts Fairline, so the page is on the host of `original`, with its cookie. */
  waitingPage(queue: string, original: string): string {
    return waitingUrl(new URL(original).origin + this.publicUrl.pathname.replace(/\/$/, ''), queue, original);
  }
}
