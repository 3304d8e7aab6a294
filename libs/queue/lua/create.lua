#!lua
-- Starts a queue unless it exists. Keys: its meta hash.
-- Args: revision; config; rules; reservedUntil. Result: 'created', 'exists', or 'late' for a lapsed shard.
--#include lib/clock
--#include lib/record

local args = cjson.decode(ARGV[1])
if nowMs() > args.reservedUntil then return cjson.encode('late') end
if redis.call('EXISTS', KEYS[1]) == 1 then return cjson.encode('exists') end

local tally = {
  joined = 0, lastKey = keyOfStamp(0), version = '0-0', day = 0, dayEndsAt = 0, sequence = 0,
  auditedAt = nowMs(), beatAt = nowMs(), downMs = 0, allSeenAt = 0,
  called = 0, setAside = 0, gaveUp = 0, returned = 0, entered = {},
}
for _, state in ipairs(END_STATES) do tally[state] = 0 end
redis.call('HSET', KEYS[1],
  'revision', args.revision, 'config', args.config, 'rules', cmsgpack.pack(args.rules), 'tally', cmsgpack.pack(tally))
return cjson.encode('created')
