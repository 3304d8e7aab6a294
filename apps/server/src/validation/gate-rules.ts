import { isRange } from '../http/address-ranges.ts';
import { listOf, rule, type Rule } from './rules.ts';

function textRule(expected: string, accepts: (value: string) => boolean): Rule {
  return rule({ type: 'string' }, expected, (value) => typeof value === 'string' && accepts(value));
}

function webUrl(text: string): URL | undefined {
  const url = text.length <= 2000 ? URL.parse(text) : null;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

export const WEB_URL = textRule('a full http or https address', (text) => webUrl(text) !== undefined);

export const ORIGINS = listOf(
  textRule('an origin such as "https://shop.example", with no path or wildcard', (text) => {
    const url = webUrl(text);
    return url !== undefined && url.href === `${url.origin}/` && !text.includes('*');
  }),
  0,
  100,
);

export const RANGES = listOf(textRule('an address or a CIDR range', isRange), 0, 100);

export const HEADER_NAME = textRule('the name of a header, such as "X-User-Id"', (text) =>
  /^[a-z][\w-]{0,63}$/i.test(text),
);

export const COLOR = textRule('a colour such as "#2563eb"', (text) => /^#[\da-f]{6}$/i.test(text));

/** The page makes no third-party request, so a logo is stored and not linked. */
export const LOGO = textRule(
  'a base64 data: URL of a PNG, JPEG, WebP or SVG image, of up to 65,536 characters',
  (text) => text.length <= 65_536 && /^data:image\/(png|jpeg|webp|svg\+xml);base64,[\da-z+/]+=*$/i.test(text),
);
