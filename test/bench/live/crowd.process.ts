// Holds visitors' sockets for `crowd.ts`. socket.io-client would cost more than the server that it measures.
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { RankUpdate, Ticket } from '#protocol';
import { type Arrivals, type Command, type Moves, nowMs, type Seat } from './crowd.ts';

const CONNECTING_AT_ONCE = 50;
/** Each socket names its own address and port, since Linux is slow to find a free one among tens of thousands. */
const FIRST_PORT = 23_000;
const SOURCE_ADDRESSES = 250;
const SETTLE_MS = 20_000;

interface Visitor {
  socket: WebSocket;
  place: number;
  rank: number | null;
  toldAtMs: number;
}

let opened = 0;
const visitors: Visitor[] = [];
let arrivals: Arrivals = { lastMs: 0, pushes: 0, advances: [], admissions: [] };
const advances = new Set<number>();

function hear(visitor: Visitor, [event, payload]: [string, Ticket & RankUpdate]): void {
  if (event === 'queue') return;
  const { rank, state } = payload;
  if (rank === visitor.rank) return;
  if (rank !== null && visitor.rank !== null && rank > visitor.rank) {
    throw new Error(`Rank ${visitor.rank} rose to ${rank}`);
  }
  visitor.rank = rank;
  visitor.toldAtMs = nowMs();
  if (rank !== null) advances.add(visitor.place - rank);
  if (event === 'rank') arrivals.pushes++;
  if (state === 'admitted') arrivals.admissions.push([visitor.place, visitor.toldAtMs]);
}

/** Resolves at the first ticket. Any refusal or lost socket ends the run. */
function connect(url: string, queue: string, { place, token }: Seat): Promise<void> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/socket.io/?EIO=4&transport=websocket`, {
    localAddress: `127.0.${process.argv[2]}.${1 + (opened % SOURCE_ADDRESSES)}`,
    localPort: FIRST_PORT + Math.floor(opened++ / SOURCE_ADDRESSES),
    perMessageDeflate: false,
  });
  const visitor: Visitor = { socket, place, rank: null, toldAtMs: 0 };
  visitors.push(visitor);
  socket.on('close', () => {
    throw new Error(`The server closed the socket at place ${place}`);
  });
  return new Promise((resolve) => {
    socket.on('message', (data: Buffer) => {
      const packet = data.toString();
      if (packet.startsWith('42')) {
        hear(visitor, JSON.parse(packet.slice(2)) as Parameters<typeof hear>[1]);
        resolve();
      } else if (packet === '2') socket.send('3');
      else if (packet.startsWith('0')) socket.send(`40${JSON.stringify({ queue, token })}`);
      else if (!packet.startsWith('40')) throw new Error(`The server sent ${packet}`);
    });
  });
}

function trueRank(place: number, { drained, left }: Moves): number | null {
  if (place <= drained || left.includes(place)) return null;
  return place - drained - left.filter((other) => other < place).length;
}

async function settle(moves: Moves): Promise<Arrivals> {
  const deadlineMs = nowMs() + SETTLE_MS;
  let lastMs = 0;
  for (const visitor of visitors) {
    const rank = trueRank(visitor.place, moves);
    while (visitor.rank !== rank) {
      if (nowMs() > deadlineMs) throw new Error(`Rank ${visitor.rank} never became ${rank}`);
      await sleep(20);
    }
    lastMs = Math.max(lastMs, visitor.toldAtMs);
  }
  const settled = { ...arrivals, lastMs, advances: [...advances] };
  arrivals = { lastMs: 0, pushes: 0, advances: [], admissions: [] };
  advances.clear();
  return settled;
}

async function obey(command: Command): Promise<Arrivals | null> {
  if (command.name === 'settle') return settle(command.moves);
  if (command.name === 'connect') {
    const seats = command.seats.values();
    const connectInTurn = async (): Promise<void> => {
      for (const seat of seats) await connect(command.url, command.queue, seat);
    };
    await Promise.all(Array.from({ length: CONNECTING_AT_ONCE }, connectInTurn));
  } else {
    for (const { socket } of visitors.splice(0)) socket.removeAllListeners('close').terminate();
    advances.clear();
  }
  return null;
}

process.on('message', (command: Command) => void obey(command).then((reply) => process.send?.({ reply })));
process.on('disconnect', () => process.exit());
