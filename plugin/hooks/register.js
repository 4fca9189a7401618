// The /passdown command and the recall tool. Every decision is made by `passdown plugin`, which takes one JSON
// request on stdin and prints one JSON reply. Nothing that was typed passes through a shell or an argument list.

const MISSING =
  'The passdown plugin needs the passdown command, 0.3.0 or later, on the PATH. ' +
  'Install it from the same repository (uv tool install --force PATH_OR_GIT_URL), and restart Claude Code.'

const TIMEOUT_MS = 60_000

// Resolves with passdown's reply, or with { error } when it gave none.
async function ask($, request) {
  const stdin = JSON.stringify({ ...request, session: await $.session.id(), folder: await $.session.root() })
  let done
  try {
    done = await $.process.run(['passdown', 'plugin'], { stdin, timeoutMs: TIMEOUT_MS })
  } catch (error) {
    return { error: /ENOENT|not found/i.test(String(error)) ? MISSING : `passdown did not answer: ${error}` }
  }
  // A release from before the plugin takes `plugin` for a usage error.
  if (done.exitCode === 2) return { error: MISSING }
  try {
    return JSON.parse(done.stdout)
  } catch {
    return { error: done.stderr.trim().split('\n').at(-1) || 'passdown gave no answer. Try: passdown doctor' }
  }
}

export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({
      name: 'passdown',
      description: 'Put the focus line in the box, pin words, carry the brief, or show the note',
      argumentHint: '[pin TEXT | carry | note]',
    })
    const { tool } = await ask($, { action: 'start' })
    if (tool) {
      await $.tool.register(tool)
      // Every hook inherits this, from the plugin or from the settings, so each names the tool in the note.
      await $.env.set('PASSDOWN_RECALL_TOOL', 'mcp__passdown__recall')
    }
    return next(e)
  })

  on('command.run', { command: 'passdown' }, async ($, e) => {
    const reply = await ask($, { action: 'command', arguments: e.args })
    let text = reply.error ?? reply.text
    // Filling the box never submits it.
    if (reply.fill && !(await $.prompt.fill({ text: reply.fill })).isFilled) text = reply.unfilled
    return { text, isTextDisplayOnly: true }
  })

  on('tool.call', { tool: 'mcp__passdown__recall' }, async ($, e) => {
    const reply = await ask($, { action: 'recall', input: e })
    return reply.error ? { deny: reply.error } : { result: reply.text }
  })
}
