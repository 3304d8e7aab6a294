import type { Language } from '#waiting-page';

/** The page's script puts a value in place of `{}`. */
const ENGLISH = {
  called: 'Now serving',
  nobodyCalled: 'Please wait for your number',
  next: 'Next',
  nobodyNext: 'Nobody is next yet',
  desk: 'Desk {}',
  waiting: '{} waiting',
  stale: 'Not up to date. Reconnecting…',
  off: 'This board is switched off.',
  noScript: 'The board needs JavaScript.',
};

const KOREAN: typeof ENGLISH = {
  called: '호출 번호',
  nobodyCalled: '번호를 부를 때까지 기다려 주세요',
  next: '다음 순서',
  nobodyNext: '아직 다음 순서가 없습니다',
  desk: '창구 {}',
  waiting: '{}명 대기 중',
  stale: '최신 정보가 아닙니다. 다시 연결하는 중…',
  off: '전광판이 꺼져 있습니다.',
  noScript: '전광판을 보려면 JavaScript가 필요합니다.',
};

export const BOARD_TEXTS: Record<Language, typeof ENGLISH> = { en: ENGLISH, ko: KOREAN };
