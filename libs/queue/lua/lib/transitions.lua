--#include lib/writes

local function moveTo(queue, ticket, state, note)
  edit(queue, ticket)
  ticket.state, ticket.since, ticket.due, ticket.note = state, queue.now, nil, note
  if hasEnded(state) then queue.tally[state] = queue.tally[state] + 1 end
  queue.wake = true
end

local function admit(queue, ticket, desk)
  moveTo(queue, ticket, 'admitted', desk)
  ticket.due = queue.rules.visitMs and queue.now + queue.rules.visitMs
end

-- A visit ends on time even when the upkeep is late.
local function expireIfDue(queue, ticket)
  if ticket.state == 'admitted' and ticket.due and ticket.due <= queue.now then moveTo(queue, ticket, 'expired') end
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
