import { CODE_PARAMETER } from '#protocol';

/** Marks the one redirect that tests whether the browser kept the cookie. Its value is the time. */
const MARKER_PARAMETER = 'fairline_cookie';
const MARKER_LIFE_MS = 10_000;

export interface Handoff {
  /** The address without the gate's parameters, and otherwise byte for byte. */
  address: string;
  code: string | undefined;
  /** A bookmarked or shared marker is not fresh, and proves nothing about cookies. */
  hasFreshMarker: boolean;
}

/** Works on the text, since `URLSearchParams` would encode the other parameters anew. */
export function readHandoff(url: string): Handoff {
  const queryAt = url.indexOf('?');
  if (queryAt < 0) return { address: url, code: undefined, hasFreshMarker: false };
  let pairs = url.slice(queryAt + 1).split('&');
  const take = (name: string): string | undefined => {
    const isNamed = (pair: string): boolean => pair.startsWith(`${name}=`);
    const value = pairs.findLast(isNamed)?.slice(name.length + 1);
    pairs = pairs.filter((pair) => !isNamed(pair));
    return value;
  };
  const [code, marker] = [take(CODE_PARAMETER), take(MARKER_PARAMETER)];
  return {
    address: url.slice(0, queryAt) + (pairs.length > 0 ? `?${pairs.join('&')}` : ''),
    code,
    hasFreshMarker: Math.abs(Date.now() - Number(marker)) < MARKER_LIFE_MS,
  };
}

export function withMarker(address: string): string {
  return `${address}${address.includes('?') ? '&' : '?'}${MARKER_PARAMETER}=${Date.now()}`;
}
