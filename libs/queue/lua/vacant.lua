#!lua flags=no-writes
-- Keys: a queue's meta hash. Result: the time, if there is no such queue; otherwise false.
--#include lib/clock

return cjson.encode(redis.call('EXISTS', KEYS[1]) == 0 and nowMs())
