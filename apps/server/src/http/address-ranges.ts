import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** Some proxies append the client's port, which differs for each connection. */
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;

/** An IPv4 address in IPv6 form becomes the IPv4 address. */
export function parseAddress(text: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const bare = text.replace(WITH_PORT, '$1$2');
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

/** Node's own check comes first, because ipaddr.js also reads "1" and "10.1" as addresses. */
export function isRange(text: string): boolean {
  const [address = '', bits] = text.split('/');
  return isIP(address) !== 0 && (bits === undefined || ipaddr.isValidCIDR(text));
}

/** `ranges` are addresses or CIDR ranges. */
export function isWithin(ranges: readonly string[], text: string | undefined): boolean {
  const address = ranges.length > 0 && parseAddress(text ?? '');
  if (!address) return false;
  return ranges.some((range) => {
    const [base, bits] = range.includes('/') ? ipaddr.parseCIDR(range) : [ipaddr.process(range), undefined];
    return base.kind() === address.kind() && address.match(base, bits ?? base.toByteArray().length * 8);
  });
}
