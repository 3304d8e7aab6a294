#!lua flags=no-writes
-- The changes since a version, and some tickets as they are after those changes. Reading both in one step
-- means that a rank always belongs to the very version that the caller reaches.
-- Args: version?; keys. Result: version reached; changes; rows, unless more changes remain; waiting.
--#include lib/queue
--#include lib/describe

local STEP = 200

-- A gap in the chain means that the feed was trimmed or rewound: the caller must read everything again.
local function changesSince(queue, version)
  local head, changes = queue.tally.version, {}
  if version == head then return head, '' end
  local entries = version and redis.call('XRANGE', queue.keys.feed, '(' .. version, '+', 'COUNT', STEP) or {}
  for i, entry in ipairs(entries) do
    local previous, change = entry[2][2], entry[2][4]
    if previous ~= version then return head, 'reset' end
    version, changes[i] = entry[1], change
  end
  if version ~= head and #entries < STEP then return head, 'reset' end
  return version, table.concat(changes, ' ')
end

return withQueue(function(queue, args)
  local version, changes = changesSince(queue, args.version)
  local rows = version == queue.tally.version and describeKeys(queue, args.keys) or nil
  return { version = version, changes = changes, rows = rows, waiting = lineOf(queue).waiting }
end)
