--#include lib/queue
--#include lib/record
--#include lib/feed
--#include lib/describe
--#include lib/waits

-- Redis never rolls a script back, so scripts change tickets in memory and write them together afterwards.

local function append(lists, name, first, second)
  local list = lists[name]
  if not list then
    list = {}
    lists[name] = list
  end
  local size = #list
  list[size + 1] = first
  list[size + 2] = second
end

-- The tickets with these keys, false where there is none. A call has one table for each ticket.
local function loadTickets(queue, keys)
  local tickets = fieldsOf(queue.keys.tickets, keys)
  for i, key in ipairs(keys) do
    tickets[i] = queue.loaded[key] or tickets[i] and parseRecord(key, tickets[i])
    queue.loaded[key] = tickets[i]
  end
  return tickets
end

-- Call before changing a ticket: it remembers what Redis holds. A new ticket has no `was`.
local function edit(queue, ticket)
  if ticket.record and not ticket.was then
    ticket.was = { state = ticket.state, index = indexOf(queue, ticket), claim = ticket.claim }
    queue.edited[#queue.edited + 1] = ticket
  end
end

-- Arrivals at the back and departures from the front take one change a lane, however many they are.
local function announceEdits(queue)
  local runs = { front = {}, shift = {} }
  local function extendRun(kind, ticket, delta)
    local run = runs[kind][ticket.lane] or { delta = 0 }
    run.delta, run.last = run.delta + delta, ticket
    runs[kind][ticket.lane] = run
  end
  local lastLane = queue.rules.lanes[#queue.rules.lanes]
  for _, ticket in ipairs(queue.edited) do
    local waits, waited = ticket.state == 'waiting', ticket.was and ticket.was.state == 'waiting'
    if not ticket.was then
      -- Nobody is behind a newcomer to the last lane.
      if waits and ticket.lane ~= lastLane then extendRun('shift', ticket, 1) end
    elseif waited and not waits and ticket.atFront then
      extendRun('front', ticket, -1)
    elseif waits ~= waited then
      announceShift(queue, 'shift', ticket, waits and 1 or -1)
    elseif not waits then
      announce(queue, ticket.key)
    end
  end
  for kind, lanes in pairs(runs) do
    for _, run in pairs(lanes) do announceShift(queue, kind, run.last, run.delta) end
  end
end

-- Writes the edited tickets and their index entries, with one command for each key.
local function flush(queue)
  if #queue.edited == 0 then return end
  announceEdits(queue)
  local records, removals, additions = {}, {}, {}
  for i, ticket in ipairs(queue.edited) do
    local index, was = indexOf(queue, ticket), ticket.was
    if was then
      if was.index ~= index then append(removals, was.index, ticket.key) end
      if was.claim and not ticket.claim then append(removals, queue.keys.claims, ticket.key) end
      if ticket.claim then append(additions, queue.keys.claims, ticket.claim, ticket.key) end
      ticket.was, ticket.atFront = nil, nil
    end
    -- Marking a waiting ticket as seen moves nothing.
    if not (was and was.index == index and ticket.state == 'waiting') then
      append(additions, index, scoreOf(ticket), ticket.key)
    end
    ticket.record = formatRecord(ticket)
    records[2 * i - 1], records[2 * i] = ticket.key, ticket.record
  end
  callForAll('HSET', queue.keys.tickets, records)
  for index, keys in pairs(removals) do callForAll('ZREM', index, keys) end
  for index, entries in pairs(additions) do callForAll('ZADD', index, entries) end
  queue.edited, queue.line, queue.written = {}, nil, true
end

-- Like withQueue, and stores what `body` changed unless it returns a `refusal` or asks for days. The result's
-- `wake` asks the caller to run the upkeep soon, since something new will fall due.
local function changeQueue(body)
  return withQueue(function(queue, args)
    queue.loaded, queue.edited, queue.changes = {}, {}, {}
    local result = body(queue, args)
    if result.refusal or result.daysFrom then return result end
    flush(queue)
    appendFeed(queue)
    saveWaitsAndCalls(queue)
    if queue.written or #queue.changes > 0 then
      redis.call('HSET', queue.keys.meta, 'tally', cmsgpack.pack(queue.tally))
    end
    result.wake = queue.wake
    return result
  end)
end
