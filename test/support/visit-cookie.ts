import { PassSigner } from '#pass';
import { SECRET } from './replica.ts';

const signer = new PassSigner([SECRET]);

/** The `name=value` that the waiting page gives the holder of this pass, but with the pass's end as its hard end. */
export async function visitCookie(queue: string, pass: string): Promise<string> {
  const claims = await signer.verify(queue, pass);
  if (!claims) throw new Error('The pass does not verify');
  return `fairline.${queue}=${signer.signVisit(queue, claims)}`;
}
