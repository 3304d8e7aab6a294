#!lua flags=allow-oom
-- Frees the name and shard of a queue that the caller found missing at `checkedAt`, unless a creation could
-- still have been under way then or has begun since. Keys: as reserve.lua. Args: name; checkedAt.

-- Allows for the clocks of two Cluster nodes.
local MARGIN_MS = 20000
local names, shards, args = KEYS[1], KEYS[2], cjson.decode(ARGV[1])

local shard, reservedUntil = string.match(redis.call('HGET', names, args.name) or '', '^(%d+):(%d+)$')
if not shard or reservedUntil + MARGIN_MS > args.checkedAt then return cjson.encode(false) end
redis.call('HDEL', names, args.name)
redis.call('HDEL', shards, shard)
return cjson.encode(true)
