export * from './console.ts';
export * from './gate.ts';
export * from './problem.ts';
export * from './queue.ts';
export * from './socket-events.ts';
export * from './ticket.ts';
