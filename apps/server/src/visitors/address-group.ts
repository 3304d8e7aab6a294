import ipaddr from 'ipaddr.js';
import { parseAddress } from '../http/address-ranges.ts';

/** What counts as one client: an IPv4 address, or an IPv6 /64, since one home is given at least that. */
export function addressGroup(address: string): string {
  if (!address.includes(':')) return address.slice(0, 15);
  const parsed = parseAddress(address);
  return parsed instanceof ipaddr.IPv6
    ? parsed.parts.slice(0, 4).join(':')
    : (parsed?.toString() ?? 'unknown');
}
