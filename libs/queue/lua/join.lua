#!lua
-- Gives each entrant a ticket at the back of its lane, or the live ticket that it already holds.
-- Args: entrants [{identity, lane, visitor?, repeatOnly?}]; together (all or none); operation?.
-- Result: rows, one for each entrant in order; a new ticket's outcome is 'new'.
--#include lib/transitions
--#include lib/operation

-- The latest ticket of each known visitor among the entrants.
local function latestTickets(queue, entrants)
  local visitors, holders, keys, latest = {}, {}, {}, {}
  for _, entrant in ipairs(entrants) do visitors[#visitors + 1] = entrant.visitor end
  for i, key in ipairs(fieldsOf(queue.keys.visitors, visitors)) do
    if key then holders[#holders + 1], keys[#keys + 1] = visitors[i], key end
  end
  for i, ticket in ipairs(loadTickets(queue, keys)) do
    if ticket then
      expireIfDue(queue, ticket)
      latest[holders[i]] = ticket
    end
  end
  return latest
end

local function refusalOf(queue, entrant, room)
  if queue.rules.status == 'closed' then return 'queue_closed' end
  if room <= 0 then return 'queue_full' end
  return entrant.repeatOnly and 'rate_limited'
end

-- A ticket or a refusal for each entrant, and how many arrived in each lane. Nothing is written yet.
local function issueTickets(queue, entrants)
  local latest, answers, arrivals = latestTickets(queue, entrants), {}, {}
  local room = (queue.rules.maxWaiting or math.huge) - lineOf(queue).waiting
  local stamp = tonumber(queue.tally.lastKey, 16)
  for i, entrant in ipairs(entrants) do
    local held = latest[entrant.visitor]
    answers[i] = held and not hasEnded(held.state) and held or refusalOf(queue, entrant, room)
    if not answers[i] then
      stamp, room = nextStamp(stamp, queue.now), room - 1
      arrivals[entrant.lane] = (arrivals[entrant.lane] or 0) + 1
      local ticket = {
        key = keyOfStamp(stamp), state = 'waiting', lane = entrant.lane, since = queue.now, note = '', score = '',
        visitor = entrant.visitor or '', identity = entrant.identity,
        was = false, entrant = i, arrival = arrivals[entrant.lane],
      }
      queue.edited[#queue.edited + 1], queue.loaded[ticket.key], answers[i] = ticket, ticket, ticket
      queue.tally.joined, queue.tally.lastKey = queue.tally.joined + 1, ticket.key
      if entrant.visitor then latest[entrant.visitor] = ticket end
    end
  end
  return answers, arrivals
end

local function indexVisitors(queue, answers)
  local entries = {}
  for i, ticket in ipairs(answers) do
    if type(ticket) == 'table' and ticket.entrant == i and ticket.visitor ~= '' then
      entries[#entries + 1], entries[#entries + 2] = ticket.visitor, ticket.key
    end
  end
  callForAll('HSET', queue.keys.visitors, entries)
end

-- Newcomers are the last in their lanes, so their ranks follow from the lanes' sizes.
local function describeAnswers(queue, answers, arrivals)
  local rows, line = {}, lineOf(queue)
  for i, ticket in ipairs(answers) do
    if type(ticket) == 'string' then
      rows[i] = ticket
    else
      local lane = ticket.lane
      local rank = ticket.arrival and line.ahead[lane] + line.size[lane] - arrivals[lane] + ticket.arrival
      rows[i] = rowOf(queue, ticket.entrant == i and 'new' or '', ticket.key, ticket.record, rank)
    end
  end
  return table.concat(rows, '\n')
end

return changeQueue(function(queue, args)
  local memory, reused = recallOperation(queue, args.operation)
  if reused then return KEY_REUSED end
  if memory then return { rows = describeKeys(queue, memory.keys) } end

  local answers, arrivals = issueTickets(queue, args.entrants)
  if args.together then
    local keys = {}
    for i, answer in ipairs(answers) do
      if type(answer) == 'string' then return { refusal = answer } end
      keys[i] = answer.key
    end
    rememberOperation(queue, args.operation, { keys = keys })
  end
  indexVisitors(queue, answers)
  flush(queue)
  return { rows = describeAnswers(queue, answers, arrivals) }
end)
