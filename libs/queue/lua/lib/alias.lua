--#include lib/variadic

-- An alias is an index into the fixed order of names (alias.ts), in hexadecimal, then its language's mark.
-- A visitor's candidates follow from `start`, a keyed hash, alone: a few plain names, then a few with a suffix
-- below 1,000, then larger ones. The stride changes both words.
local PLAIN_NAMES, PROBES, STRIDE = 128 * 128, 6, 129

local function suffixedCandidate(start, attempt)
  local walked = start + attempt * STRIDE
  if attempt < 2 * PROBES then return PLAIN_NAMES + walked % (998 * PLAIN_NAMES) end
  return 999 * PLAIN_NAMES + walked % (999000 * PLAIN_NAMES)
end

local function aliasIndexOf(ticket)
  return string.match(ticket.alias, '^%x*')
end

-- Plain names fill up, so most looks at them fail. A bitmap of those taken answers them all with one call.
local function claimPlainNames(queue, tickets, starts)
  local taken, claimed = redis.call('GET', queue.keys.plainAliases) or '', {}
  local byte, band, rshift = string.byte, bit.band, bit.rshift
  for i, ticket in ipairs(tickets) do
    for attempt = 0, ticket.alias and -1 or PROBES - 1 do
      local index = (starts[i] + attempt * STRIDE) % PLAIN_NAMES
      if not claimed[index] and band(byte(taken, rshift(index, 3) + 1) or 0, rshift(128, index % 8)) == 0 then
        redis.call('SETBIT', queue.keys.plainAliases, string.format('%d', index), '1')
        claimed[index], ticket.alias = true, string.format('%x', index) .. queue.rules.aliasMark
        break
      end
    end
  end
end

-- Names new tickets: one that has no alias from its visitor's last ticket gets its first free candidate.
local function claimAliases(queue, tickets, starts)
  if #tickets == 0 then return end
  if queue.tally.joined < PLAIN_NAMES or redis.call('BITCOUNT', queue.keys.plainAliases) < PLAIN_NAMES then
    claimPlainNames(queue, tickets, starts)
  end
  local claims, size, claimed, seeking, attempt, mark = {}, 0, {}, {}, PROBES, queue.rules.aliasMark
  for i, ticket in ipairs(tickets) do
    if ticket.alias then
      claims[size + 1], claims[size + 2], size = aliasIndexOf(ticket), ticket.key, size + 2
    else
      seeking[#seeking + 1] = i
    end
  end
  while #seeking > 0 do
    local indexes, unlucky = {}, {}
    for i = 1, #seeking do indexes[i] = string.format('%x', suffixedCandidate(starts[seeking[i]], attempt)) end
    local owners = fieldsOf(queue.keys.aliases, indexes)
    for i = 1, #seeking do
      local index, ticket = indexes[i], tickets[seeking[i]]
      if owners[i] or claimed[index] then
        unlucky[#unlucky + 1] = seeking[i]
      else
        ticket.alias, claimed[index] = mark == '' and index or index .. mark, true
        claims[size + 1], claims[size + 2], size = index, ticket.key, size + 2
      end
    end
    seeking, attempt = unlucky, attempt + 1
  end
  callForAll('HSET', queue.keys.aliases, claims)
end

local function freePlainNames(queue, indexes)
  local bitmap = queue.keys.plainAliases
  for _, index in ipairs(indexes) do
    if tonumber(index, 16) < PLAIN_NAMES then redis.call('SETBIT', bitmap, tonumber(index, 16), '0') end
  end
  if redis.call('BITCOUNT', bitmap) == 0 then redis.call('DEL', bitmap) end
end
