--#include lib/stamp

-- A ticket's record is <state><lane>|since|due|claim|note|score|visitor|alias|number|identity.
-- docs/architecture.md explains the fields; ticket-record.ts is the other reader.
-- Times are hexadecimal, and users' text is percent-encoded.
local STATE_OF_CODE = { w = 'waiting', a = 'admitted', y = 'away', l = 'left', f = 'finished', e = 'expired', r = 'removed' }
local CODE_OF_STATE = { waiting = 'w', admitted = 'a', away = 'y', left = 'l', finished = 'f', expired = 'e', removed = 'r' }
local END_STATES = { 'left', 'finished', 'expired', 'removed' }
-- The states with one index each. Waiting has one for each lane.
local INDEXED_STATES = { 'admitted', 'away', unpack(END_STATES) }

local function hasEnded(state)
  return state ~= 'waiting' and state ~= 'admitted' and state ~= 'away'
end

local function present(field)
  return field ~= '' and field or nil
end

local function parseRecord(key, record)
  local code, lane, since, due, claim, note, score, visitor, alias, number, identity =
    string.match(record, '^(.)([^|]*)|([^|]*)|([^|]*)|([^|]*)|([^|]*)|([^|]*)|([^|]*)|([^|]*)|([^|]*)|(.*)$')
  return {
    key = key, record = record, state = STATE_OF_CODE[code], lane = lane, since = tonumber(since, 16),
    due = tonumber(due, 16), claim = tonumber(claim, 16), note = present(note), score = present(score),
    visitor = present(visitor), alias = alias, number = number, identity = identity,
  }
end

-- The tickets of one call mostly share their times.
local HEX = setmetatable({ [false] = '' }, {
  __index = function(known, time)
    known[time] = string.format('%x', time)
    return known[time]
  end,
})

local function formatRecord(ticket)
  return CODE_OF_STATE[ticket.state] .. ticket.lane .. '|' .. HEX[ticket.since] .. '|' .. HEX[ticket.due or false]
    .. '|' .. HEX[ticket.claim or false] .. '|' .. (ticket.note or '') .. '|' .. (ticket.score or '') .. '|' .. (ticket.visitor or '')
    .. '|' .. ticket.alias .. '|' .. ticket.number .. '|' .. ticket.identity
end

-- The record of a waiting ticket with another `since`; nil for a ticket in any other state.
local function waitingSince(record, since)
  if string.sub(record, 1, 1) ~= CODE_OF_STATE.waiting then return nil end
  local first = string.find(record, '|', 1, true)
  return string.sub(record, 1, first) .. HEX[since] .. string.sub(record, (string.find(record, '|', first + 1, true)))
end

-- The one sorted set that holds a ticket follows from its record, and so does its score there.
local function indexOf(queue, ticket)
  return ticket.state == 'waiting' and queue.laneKeys[ticket.lane] or queue.keys[ticket.state]
end

local function scoreOf(ticket)
  if ticket.state == 'waiting' then return ticket.score or scoreOfKey(ticket.key) end
  if ticket.state == 'admitted' then return ticket.due and string.format('%d', ticket.due) or 'inf' end
  return string.format('%d', ticket.since)
end
