-- One step in a host's queue, by the rules of store/memory.go. KEYS are the queue,
-- its bookings and the mark of a resumption, as docs/service.md describes them. Times
-- are microseconds, which Lua's numbers hold exactly until the year 2255.
-- Returns {ok, lost, wait, time to the queue's end, to the pause's end, since the mark or -1}.
local step, ticket, kind, origin, body = unpack(ARGV, 1, 5)
local numbers = {}
for i = 6, #ARGV do
  numbers[i - 5] = tonumber(ARGV[i])
end
local earliest, latest, gap, slack, longestPause, told, toldAge, heardEnd, heardPause, aloneEnd = unpack(numbers)
local window, afterlife = numbers[11], numbers[12]
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local function text(n)
  return string.format('%.0f', n)
end

-- The queue's end and pause. Without them Redis has lost its data, and what the
-- caller last heard stands in.
local free, paused, life, stored = now + heardEnd, now + heardPause, 0, nil
local value = redis.pcall('GETRANGE', KEYS[1], 0, 63)
if type(value) == 'string' and value ~= '' then
  local a, b = string.match(value, '^1 (%d+) (%d+)$')
  local left = redis.call('PTTL', KEYS[1])
  -- A queue expires after it ends. One that claims to outlast its key is corrupt.
  if a and math.max(tonumber(a), tonumber(b)) <= now + (left + 1000) * 1000 then
    free, paused, life, stored = tonumber(a), tonumber(b), left, value
  end
end

local resumed = -1
if step == 'resume' and math.max(paused, now + told) > now then
  redis.call('SET', KEYS[3], text(now), 'PX', text((math.max(paused, now + told) - now) / 1000 + 1000))
  paused, told = 0, 0
elseif told > 0 then
  local mark = redis.pcall('GET', KEYS[3])
  resumed = type(mark) == 'string' and tonumber(mark) and math.max(now - tonumber(mark), 0) or -1
  if resumed < 0 or resumed > toldAge then
    paused = math.max(paused, now + told)
  end
end
if longestPause > 0 then
  paused = math.min(paused, now + longestPause)
end

-- A booking is the member "TICKET START KIND ORIGIN BODY", scored by its end.
local function add(b)
  b.member = table.concat({b.ticket, text(b.start), b.kind, b.origin, b.body}, ' ')
  redis.call('ZADD', KEYS[2], text(b.ends), b.member)
end
local function lastEnd()
  return tonumber(redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2]) or 0
end
local function read()
  local list, rows = {}, redis.call('ZRANGE', KEYS[2], 0, window - 1, 'WITHSCORES')
  for i = 1, #rows, 2 do
    local t, s, k, o, b = string.match(rows[i], '^(%w+) (%d+) (%a+) (%d+) (%d+)$')
    list[#list + 1] = {
      member = rows[i], ends = tonumber(rows[i + 1]), ticket = t, start = tonumber(s) or 0, kind = k, origin = o, body = b,
    }
  end
  return list
end
local function overlaps(b, at, length)
  return b.ends > at and b.start < at + math.max(length, 1)
end

local bookings, touched = {}, false
local ended = redis.pcall('ZCOUNT', KEYS[2], '-inf', text(now))
if type(ended) ~= 'number' then
  redis.call('DEL', KEYS[2])
elseif ended > 1 then
  redis.call('ZREMRANGEBYRANK', KEYS[2], 0, ended - 2)
end
local ends = lastEnd()
-- Time that has no booking here, since it was taken while Redis was away or Redis has lost it.
if step == 'book' and aloneEnd > 0 then
  free = math.max(free, now + aloneEnd)
end
if free > math.max(ends, now) then
  add({ticket = 'other', start = ends, ends = free, kind = 'fixed', origin = '0', body = '0'})
  ends, touched = free, true
end
if ends > 0 and step ~= 'pause' and step ~= 'resume' then
  bookings = read()
end
if step == 'book' or step == 'leave' then
  local changed = false
  for _, b in ipairs(bookings) do
    if b.origin == origin and b.body ~= body then
      redis.call('ZREM', KEYS[2], b.member)
      b.ends, b.body, changed = b.start + gap, body, true
      if gap > 0 then
        add(b)
      end
    end
  end
  if changed then
    bookings, ends, touched = read(), lastEnd(), true
  end
end

local function remove()
  local member
  for _, b in ipairs(bookings) do
    member = b.ticket == ticket and b.member or member
  end
  local cursor = #bookings == window and '0' or nil
  while cursor and not member do
    local page = redis.call('ZSCAN', KEYS[2], cursor, 'MATCH', ticket .. ' *', 'COUNT', 1000)
    cursor, member = page[1] ~= '0' and page[1] or nil, page[2][1]
  end
  touched = touched or member ~= nil
  return member ~= nil and redis.call('ZREM', KEYS[2], member) == 1
end
local function take(start, length, as)
  if gap > 0 then
    add({ticket = ticket, start = start, ends = start + length, kind = as, origin = origin, body = body})
    touched = true
  end
end

local ok, lost, wait = false, false, 0
if step == 'book' then
  -- A call may be repeated. One that will ask again needs room to be a little late.
  if remove() then
    bookings, ends = read(), lastEnd()
  end
  local length = gap > 0 and kind == 'open' and gap + 3 * slack or gap
  local start = math.max(now + earliest, paused)
  for _, b in ipairs(bookings) do
    if overlaps(b, start, length) then
      start = b.ends
    end
  end
  if #bookings == window and bookings[window].ends <= start then
    start = math.max(start, ends)
  end
  wait = start - now
  ok = wait <= latest
  if ok then
    take(start, length, kind)
  end
elseif step == 'leave' then
  -- The request may leave up to slack from now, so its gap is counted from then.
  local length = gap > 0 and gap + slack or 0
  lost = paused > now
  for _, b in ipairs(bookings) do
    if b.kind ~= 'open' and b.ticket ~= ticket and overlaps(b, now, length) then
      wait, lost = math.max(wait, b.ends - now), lost or b.start > now
    end
  end
  ok = not lost and wait == 0
  if ok or lost then
    remove()
  end
  if ok then
    take(now, length, 'fixed')
  end
elseif step == 'release' then
  ok = remove()
end

if touched then
  free = lastEnd()
  redis.call('PEXPIRE', KEYS[2], text((math.max(free - now, 0) + afterlife) / 1000))
end
value = '1 ' .. text(free) .. ' ' .. text(paused)
if value ~= stored and (stored or math.max(free, paused) > now) then
  -- Its life is never shortened, so that a shorter queue is not taken for a lost one.
  life = math.max(life, math.ceil((math.max(free, paused, now) - now) / 1000) + 1000)
  redis.call('SET', KEYS[1], value, 'PX', text(life))
end
return {ok and 1 or 0, lost and 1 or 0, wait, math.max(free - now, 0), math.max(paused - now, 0), resumed}
