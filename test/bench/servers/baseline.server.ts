import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { Controller, Get, Module, NotFoundException, Param, Post, ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Matches } from 'class-validator';
import { Redis } from 'ioredis';

// The waiting room that Nest's defaults lead to: Express, a ValidationPipe, and ZADD then ZRANK.

interface Place {
  id: string;
  rank: number;
}

class JoinParams {
  @Matches(/^[a-z0-9][a-z0-9_-]{0,63}$/)
  queue!: string;
}

@Controller('queues/:queue/tickets')
class TicketsController {
  private readonly redis: Redis;
  private lastScore = 0;

  constructor(redis: Redis) {
    this.redis = redis;
  }

  @Post()
  async join(@Param() { queue }: JoinParams): Promise<Place> {
    const id = randomUUID();
    // Scores never tie within the one process, so the baseline passes the same checks of order as Fairline.
    this.lastScore = Math.max(this.lastScore + 1, Date.now() * 1000);
    await this.redis.zadd(queue, this.lastScore, id);
    return this.read(queue, id);
  }

  @Get(':id')
  async read(@Param('queue') queue: string, @Param('id') id: string): Promise<Place> {
    const ahead = await this.redis.zrank(queue, id);
    if (ahead === null) throw new NotFoundException('No such ticket');
    return { id, rank: ahead + 1 };
  }
}

async function connect(): Promise<Redis> {
  const redis = new Redis(String(process.env.REDIS_URL), { lazyConnect: true });
  await redis.connect();
  return redis;
}

@Module({ controllers: [TicketsController], providers: [{ provide: Redis, useFactory: connect }] })
class BaselineModule {}

const app = await NestFactory.create(BaselineModule, { logger: ['error', 'warn'] });
app.useGlobalPipes(new ValidationPipe());
await app.listen(0, '127.0.0.1');
console.log(await app.getUrl());
