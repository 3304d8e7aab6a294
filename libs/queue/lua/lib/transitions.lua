--#include lib/writes
--#include lib/invited

-- Keeps the totals that estimates and the history come from. A clear says nothing about how fast the line moves.
local function countMove(queue, ticket, state)
  local tally = queue.tally
  local total
  if hasEnded(state) then tally[state] = tally[state] + 1 end
  if ticket.state ~= 'waiting' then
    total = state == 'waiting' and 'returned'
  else
    total = state == 'admitted' and 'called' or state == 'away' and 'setAside' or not ticket.atFront and 'gaveUp'
  end
  if total then tally[total] = tally[total] + 1 end
  if total == 'called' or total == 'gaveUp' then noteWait(queue, total, ticket) end
end

local function moveTo(queue, ticket, state, note)
  edit(queue, ticket)
  countMove(queue, ticket, state)
  ticket.state, ticket.due, ticket.claim, ticket.note = state, nil, nil, note
  ticket.since = (state == 'waiting' or state == 'away') and queue.presence or queue.now
  -- Its lane may have been removed while it was admitted.
  if state == 'waiting' and not queue.laneKeys[ticket.lane] then ticket.lane = queue.rules.lanes[#queue.rules.lanes] end
  if state == 'removed' then noteRemoval(queue, ticket) end
  queue.wake = true
end

local function admit(queue, ticket, desk)
  moveTo(queue, ticket, 'admitted', desk)
  noteCall(queue, ticket)
  ticket.due = queue.rules.visitMs and queue.now + queue.rules.visitMs
end

-- A visit, or the grace of an absent visitor, ends on time even when the upkeep is late.
local function expireIfDue(queue, ticket)
  if ticket.state == 'admitted' and ticket.due and ticket.due <= queue.now
    or ticket.state == 'away' and ticket.since + queue.rules.graceMs <= queue.presence then
    moveTo(queue, ticket, 'expired')
  end
end

local function markSeen(queue, ticket)
  if ticket.state ~= 'waiting' or ticket.since >= queue.presence then return end
  edit(queue, ticket)
  ticket.since = queue.presence
end

local function settleClaim(queue, ticket)
  if not ticket.claim then return end
  edit(queue, ticket)
  ticket.claim = nil
end

-- The visitor is here: an away ticket goes back to its old place. Only the holder's own request claims an admission.
local function show(queue, ticket, byHolder)
  if ticket.state == 'away' then moveTo(queue, ticket, 'waiting') else markSeen(queue, ticket) end
  if byHolder then settleClaim(queue, ticket) end
end

-- The tickets that `index` holds at these keys. An entry that its record contradicts is dropped, so that
-- nothing acts on it and it cannot block the front.
local function loadIndexed(queue, index, keys)
  local tickets = {}
  for i, ticket in ipairs(loadTickets(queue, keys)) do
    if ticket and indexOf(queue, ticket) == index then
      tickets[#tickets + 1] = ticket
    else
      redis.call('ZREM', index, keys[i])
      queue.line = nil
      announce(queue, 'reset')
    end
  end
  return tickets
end

-- Up to `count` tickets from the front of the line. The caller must move a leading run of them out of it.
local function frontOfLine(queue, count)
  local tickets = {}
  for _, lane in ipairs(queue.rules.lanes) do
    if #tickets >= count then break end
    local index = queue.laneKeys[lane]
    for _, ticket in ipairs(loadIndexed(queue, index, redis.call('ZRANGE', index, 0, count - #tickets - 1))) do
      tickets[#tickets + 1] = ticket
    end
  end
  return tickets
end
