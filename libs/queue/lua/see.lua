#!lua flags=allow-oom
-- Marks waiting tickets as seen now. Every open socket needs this, and it moves nobody, so no record is parsed.
-- Args: keys.
--#include lib/writes

return changeQueue(function(queue, args)
  local records, size = {}, 0
  for i, record in ipairs(fieldsOf(queue.keys.tickets, args.keys)) do
    local seen = record and waitingSince(record, queue.presence)
    if seen then records[size + 1], records[size + 2], size = args.keys[i], seen, size + 2 end
  end
  callForAll('HSET', queue.keys.tickets, records)
  queue.written = size > 0
  return {}
end)
