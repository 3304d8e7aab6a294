import { hkdfSync } from 'node:crypto';

/** A key for one purpose only, so that nothing signed for one can stand in for another. */
export function deriveKey(secret: string, purpose: string, bytes = 32): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'fairline', purpose, bytes));
}
