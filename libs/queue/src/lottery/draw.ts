import { createHmac, hash, randomBytes } from 'node:crypto';

const LOT_BYTES = 6;

export function newSeed(): string {
  return randomBytes(32).toString('hex');
}

/** Published before the opening, so that the seed cannot be chosen once the draws are known. */
export function seedHashOf(seed: string): string {
  return hash('sha256', seed);
}

/** A lottery ticket's public value. It follows from the ticket's random nonce, so it needs no storage. */
export function drawOf(nonce: string): string {
  return hash('sha256', `draw ${nonce}`).slice(0, 32);
}

/** The lowest lot is first in its lane. */
export function lotOf(seed: string, draw: string): number {
  return createHmac('sha256', seed).update(draw).digest().readUIntBE(0, LOT_BYTES);
}

/** Negative, and so ahead of every stamp: an opening moves no data. */
export function lotteryScore(seed: string, nonce: string): string {
  return String(lotOf(seed, drawOf(nonce)) - 2 ** (8 * LOT_BYTES));
}
