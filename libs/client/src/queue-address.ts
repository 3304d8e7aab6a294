export interface QueueAddress {
  /** Where Fairline is served. It may have a path, and in a browser it may be relative. */
  url: string | URL;
  queue: string;
}

export function locateQueue({ url, queue }: QueueAddress): { baseUrl: URL; queueUrl: string } {
  const page = typeof location === 'undefined' ? undefined : location.href;
  const baseUrl = new URL(url, page);
  if (!/^https?:$/.test(baseUrl.protocol)) {
    throw new TypeError(`url must start with http:// or https://, but is "${String(url)}"`);
  }
  if (!queue) throw new TypeError('queue must name a queue');
  baseUrl.pathname = baseUrl.pathname.replace(/\/*$/, '/');
  return { baseUrl, queueUrl: new URL(`v1/queues/${encodeURIComponent(queue)}`, baseUrl).href };
}
