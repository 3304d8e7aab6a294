export { sameText } from './hmac.ts';
export { type TokenClaims, TokenSigner } from './token-signer.ts';
