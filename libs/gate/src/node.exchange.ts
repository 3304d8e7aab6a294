import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Gate, GateRequest } from './gate.ts';
import type { GateReply } from './gate.replies.ts';
import { type Visitor, visitorHeaders } from './visitor.headers.ts';

/** Both heed the framework's own setting for trusted proxies and rewritten addresses. */
interface Addressed {
  protocol?: string;
  originalUrl?: string;
}

/** A request of Express or `node:http`, or Fastify's wrapper around one. */
export type NodeRequest = Addressed & (IncomingMessage | { raw: IncomingMessage });

export interface FastifyReplyLike {
  code(status: number): unknown;
  headers(values: Record<string, string>): unknown;
  send(body: string): unknown;
}

export type NodeReply = ServerResponse | FastifyReplyLike;

export interface Finishing {
  /** Ends the request's visit and frees its slot. False if it has none, or if Fairline could not be told. */
  finish: (request: NodeRequest) => Promise<boolean>;
}

function messageOf(request: NodeRequest): IncomingMessage {
  return 'rawHeaders' in request ? request : request.raw;
}

export function gateRequestOf(request: NodeRequest): GateRequest {
  const { method = 'GET', url = '', headers, socket } = messageOf(request);
  const header = (name: string): string | undefined => headers[name]?.toString();
  const protocol = request.protocol ?? ('encrypted' in socket ? 'https' : 'http');
  const origin = `${protocol}://${header('host') ?? header(':authority') ?? ''}`;
  return { method, origin, target: request.originalUrl ?? url, header };
}

/** Node shows headers in three forms, and a client's claim must survive in none. */
function nameVisitor(message: IncomingMessage, visitor: Visitor): void {
  const { headers, rawHeaders } = message;
  for (const [name, value] of visitorHeaders(visitor)) {
    if (name in headers) {
      for (let at = 0; at < rawHeaders.length; at += 2)
        if (rawHeaders[at]?.toLowerCase() === name) rawHeaders[at + 1] = value ?? '';
      // HTTP/2 requests lack this form.
      delete (message as Partial<IncomingMessage>).headersDistinct?.[name];
      delete headers[name];
    }
    if (value) headers[name] = value;
  }
}

function send(to: NodeReply, { status, headers, body }: GateReply): void {
  if ('code' in to) {
    to.code(status);
    to.headers(headers);
    to.send(body);
    return;
  }
  const { 'set-cookie': cookie, ...others } = headers;
  if (cookie) to.appendHeader('set-cookie', cookie);
  to.writeHead(status, others).end(body);
}

/** True if the request may go on; otherwise it has been answered. */
export async function letIn(gate: Gate, request: NodeRequest, reply: NodeReply): Promise<boolean> {
  const decision = await gate.decide(gateRequestOf(request));
  if (decision.allowed) nameVisitor(messageOf(request), decision.visitor);
  else send(reply, decision.reply);
  return decision.allowed;
}

export type Middleware<Reply> = Finishing &
  ((request: NodeRequest, reply: Reply, next: (error?: Error) => void) => void);

/** Express's middleware and Fastify's hooks share this shape. */
export function middlewareOf(gate: Gate): Middleware<NodeReply> {
  const middleware = (request: NodeRequest, reply: NodeReply, next: (error?: Error) => void): void =>
    void letIn(gate, request, reply).then((allowed) => allowed && next(), next);
  return Object.assign(middleware, { finish: (request: NodeRequest) => gate.finish(gateRequestOf(request)) });
}
