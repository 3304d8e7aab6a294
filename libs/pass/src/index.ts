export { sameText } from './hmac.ts';
export { type TokenClaims, TokenSigner } from './token-signer.ts';
export { type Invite, InviteKeys, LONGEST_INVITE_SECONDS } from './invite-keys.ts';
export { type Bearer, PassSigner, type VisitClaims } from './pass-signer.ts';
