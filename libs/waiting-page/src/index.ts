export { accentStyle } from './accent.ts';
export { addressOf } from './page-address.ts';
export { type Obstacle, type PageState, STATE_ELEMENT_ID } from './page-state.ts';
export { describe, type Screen } from './screen.ts';
export { type Language, LANGUAGES } from './texts.ts';
export { WaitingPage } from './waiting.page.tsx';
