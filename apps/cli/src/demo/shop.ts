import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { GateOptions } from '#gate';
import { expressGate } from '#gate/express';
import { noticePage, RECORDS, shelfPage, thanksPage } from './shop.pages.ts';

function show(response: ServerResponse, status: number, page: string): void {
  response
    .writeHead(status, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' })
    .end(page);
}

/** A record shop behind the gate. The page that thanks is exempt, since the visit is over by then. */
export function shopListener(options: GateOptions): RequestListener {
  const gate = expressGate({ ...options, exempt: ['/thanks/'] });
  let sold = 0;

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.replace(/\?.*/, '') ?? '';
    const [, action, index] = /^\/(buy|thanks)\/(\d+)$/.exec(path) ?? [];
    const record = RECORDS[Number(index)];
    if (record && action === 'buy' && request.method === 'POST') {
      sold += 1;
      await gate.finish(request);
      response.writeHead(303, { location: `/thanks/${index}` }).end();
    } else if (record && action === 'thanks') show(response, 200, thanksPage(record));
    else if (path === '/') show(response, 200, shelfPage(sold));
    else show(response, 404, noticePage('Nothing here', 'The shop has no such page.'));
  }

  return (request, response) => {
    const fail = (error: Error): void => {
      process.stderr.write(`${error.message}\n`);
      show(response, 500, noticePage('The shop is shut', 'The terminal that runs the demo says why.'));
    };
    gate(request, response, (error) => (error ? fail(error) : void route(request, response).catch(fail)));
  };
}
