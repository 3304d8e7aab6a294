#!lua
-- Enters a name in the registry with a shard number of its own, or renews its reservation.
-- Keys: names (name -> shard:reservedUntil); shards (shard -> name, and the last one given out).
-- Args: name. Result: shard and reservedUntil, or false when every shard is taken.
--#include lib/clock

local SHARDS, RESERVATION_MS = 8192, 10000
local names, shards, name = KEYS[1], KEYS[2], cjson.decode(ARGV[1]).name

local shard = tonumber(string.match(redis.call('HGET', names, name) or '', '^%d+') or '')
if not shard then
  if redis.call('HLEN', names) >= SHARDS then return cjson.encode(false) end
  -- Going round in turn leaves a freed number unused for as long as possible.
  shard = tonumber(redis.call('HGET', shards, 'last') or -1)
  repeat shard = (shard + 1) % SHARDS until redis.call('HEXISTS', shards, shard) == 0
  redis.call('HSET', shards, shard, name, 'last', shard)
end
local reservedUntil = nowMs() + RESERVATION_MS
redis.call('HSET', names, name, string.format('%d:%d', shard, reservedUntil))
return cjson.encode({ shard = shard, reservedUntil = reservedUntil })
