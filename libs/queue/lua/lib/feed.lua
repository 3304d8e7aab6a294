local FEED_LENGTH = 1024

local function announce(queue, change)
  queue.changes[#queue.changes + 1] = change
end

-- Those behind `ticket` move by `delta`. With kind 'front', everyone up to it in its lane has left the line.
local function announceShift(queue, kind, ticket, delta)
  announce(queue, kind .. ',' .. ticket.lane .. ',' .. (ticket.score or '') .. ',' .. ticket.key .. ',' .. delta)
end

-- Only a hint: replicas also poll, so a Redis user who may not publish loses nothing but time.
local function wakeWatchers(queue)
  redis.pcall('PUBLISH', queue.keys.feed, '')
end

-- A version is <count>-<time>, and each entry names its predecessor, since a failover can repeat a count.
local function appendFeed(queue)
  if #queue.changes == 0 then return end
  local previous = queue.tally.version
  local version = string.format('%d-%d', string.match(previous, '^%d+') + 1, queue.now)
  redis.call('XADD', queue.keys.feed, 'MAXLEN', '~', FEED_LENGTH, version,
    'previous', previous, 'changes', table.concat(queue.changes, ' '))
  queue.tally.version = version
  wakeWatchers(queue)
end
