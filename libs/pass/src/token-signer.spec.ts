import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { hmacWith } from './hmac.ts';
import { TokenSigner } from './token-signer.ts';

const claims = { key: '01dcb8e96c400', incarnation: 'AbCd-_12', nonce: 'zyxw0987' };

it('computes the same MAC as createHmac, for messages of changing length', () => {
  const messages = fc.array(fc.string({ unit: 'binary', maxLength: 200 }));
  const property = fc.property(fc.uint8Array({ maxLength: 64 }), messages, (key, texts) => {
    const mac = hmacWith(Buffer.from(key));
    for (const text of texts)
      expect(mac(text)).toBe(createHmac('sha256', key).update(text).digest('base64url'));
  });
  fc.assert(property, { seed: 1 });
});

it('verifies a token with any listed secret, for its own queue only', () => {
  const token = new TokenSigner(['old']).sign('shop', claims);
  expect(new TokenSigner(['new', 'old']).verify('shop', token)).toEqual(claims);
  expect(new TokenSigner(['new']).verify('shop', token)).toBeUndefined();
  expect(new TokenSigner(['old']).verify('shop2', token)).toBeUndefined();
});

it('refuses a token with any one character changed', () => {
  const signer = new TokenSigner(['secret']);
  const token = signer.sign('shop', claims);
  const changed = [...token].map(
    (char, i) => token.slice(0, i) + (char === 'a' ? 'b' : 'a') + token.slice(i + 1),
  );
  expect(changed.filter((forged) => signer.verify('shop', forged))).toEqual([]);
});
