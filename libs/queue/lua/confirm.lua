#!lua flags=allow-oom
-- A write that leaves nothing. WAIT covers only what its connection has written, and after this that includes
-- everything that the connection has read. Keys: any key that does not exist.
redis.call('SET', KEYS[1], '')
redis.call('DEL', KEYS[1])
