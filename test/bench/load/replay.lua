-- For wrk: sends ready-made requests in turn, then prints the totals as one line of JSON.
-- Argument: a file of raw HTTP requests, each ended by a NUL byte.
-- There is no response(), so wrk does not hand replies to Lua and a request costs it one table look-up.
-- luacheck: std luajit, globals init request done

local ffi = require('ffi')
ffi.cdef('int usleep(unsigned int)')

local ACCEPT_PAUSE_US = 50000
local requests, calls = {}, 0

function init(args)
  local file = assert(io.open(args[1], 'rb'))
  for raw in file:read('*a'):gmatch('%Z+') do
    requests[#requests + 1] = raw
  end
  file:close()
end

function request()
  calls = calls + 1
  -- wrk's first call only checks the script. By the second it has opened every connection, and the server gets
  -- time to accept them: a busy Node.js accepts one for each turn of its loop, and that wait would set the p99.
  if calls == 2 then
    ffi.C.usleep(ACCEPT_PAUSE_US)
  end
  return requests[calls % #requests + 1]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"answered":%d,"durationUs":%d,"p99Us":%d,"errorReplies":%d,"socketErrors":%d}',
    summary.requests, summary.duration - ACCEPT_PAUSE_US, latency:percentile(99), errors.status,
    errors.connect + errors.read + errors.write + errors.timeout
  ))
end
