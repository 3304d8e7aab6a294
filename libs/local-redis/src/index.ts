export { type Program, findOnPath } from './program.ts';
export { type DebianRecipe, unpackProgram } from './debian-packages.ts';
export { findRedis, REDIS_PROGRAMS } from './redis-program.ts';
export { LocalRedis, type LocalRedisOptions } from './local-redis.ts';
