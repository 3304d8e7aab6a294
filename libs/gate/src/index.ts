export { Gate, type GateDecision, type GateRequest } from './gate.ts';
export { GateError } from './gate.error.ts';
export type { GateOptions } from './gate.options.ts';
export type { GateReply } from './gate.replies.ts';
export type { Visitor } from './visitor.headers.ts';
