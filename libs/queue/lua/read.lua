#!lua flags=no-writes
-- Reads tickets with their ranks.
-- Args: keys. Result: rows, one for each key.
--#include lib/queue
--#include lib/describe

return withQueue(function(queue, args)
  return { rows = describeKeys(queue, args.keys) }
end)
