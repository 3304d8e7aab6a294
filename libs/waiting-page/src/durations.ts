import type { Texts } from './texts.ts';

const DAY_SECONDS = 86_400;

/** Coarser as it grows, since an estimate of hours is not good to the minute. */
export function estimateText(texts: Texts, seconds: number | null): string {
  if (seconds === null) return texts.noEstimate;
  if (seconds < 60) return texts.underMinute;
  if (seconds >= 2 * DAY_SECONDS) return texts.about(texts.days(Math.round(seconds / DAY_SECONDS)));
  const step = seconds < 1200 ? 1 : seconds < 3 * 3600 ? 5 : 60;
  const total = Math.round(seconds / 60 / step) * step;
  const [hours, minutes] = [Math.floor(total / 60), total % 60];
  return texts.about(
    [hours && texts.hours(hours), minutes && texts.minutes(minutes)].filter(Boolean).join(' '),
  );
}

export function countdownText(texts: Texts, seconds: number): string {
  if (seconds <= 0) return texts.opening;
  const days = Math.floor(seconds / DAY_SECONDS);
  const clock = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  return days ? `${texts.days(days)} ${clock}` : clock;
}
