type Rgb = number[];

/** For each scheme, the surface closest to the accent in brightness, and the pole to move towards. */
const LIGHT = { surface: [238, 241, 246], pole: 0 };
const DARK = { surface: [36, 44, 59], pole: 255 };
/** WCAG asks 4.5 of text. */
const CONTRAST = 4.6;

function luminance(color: Rgb): number {
  const [red = 0, green = 0, blue = 0] = color.map((byte) =>
    byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function readable(color: Rgb, { surface, pole }: typeof LIGHT): string {
  for (let share = 0; ; share += 0.02) {
    const mixed = color.map((byte) => Math.round(byte + (pole - byte) * share));
    const ratio = (luminance(mixed) + 0.05) / (luminance(surface) + 0.05);
    if (Math.max(ratio, 1 / ratio) >= CONTRAST) return `rgb(${mixed.join(' ')})`;
  }
}

/** CSS that brands the page with `#rrggbb`: as given for ornament, and for text no darker or lighter than it must be. */
export function accentStyle(color: string): string {
  const rgb = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return `body{--brand:rgb(${rgb.join(' ')});--accent:${readable(rgb, LIGHT)}}@media (prefers-color-scheme:dark){body{--accent:${readable(rgb, DARK)}}}`;
}
