import { expect, onTestFinished, test } from 'vitest';
import { everything } from '#test/support/everything.ts';
import { serveMcp, toolNamed } from '#test/support/mcp-site.ts';
import { startPuppets } from '#test/support/puppet.ts';

async function teamWith(options) {
  const site = await serveMcp(options, onTestFinished);
  const team = await startPuppets();
  const saved = await team.call('mcp.save', { profile: 'ada', name: 'site', target: { url: site.url } });
  return { ...team, site, saved };
}

async function nextItem(call) {
  await expect.poll(() => call('inbox.list', {})).toHaveLength(1);
  return (await call('inbox.list', {}))[0];
}

async function resultIn(call, where) {
  await call('chat.wait', where);
  const { messages } = await call('session.show', where);
  return messages.flatMap(({ calls = [] }) => calls).at(-1).result;
}

test('an odd tool costs no other, and the model gets all that a result holds', async () => {
  const tools = [
    toolNamed('any', { inputSchema: { type: 'object', properties: { value: true } } }),
    toolNamed('either', { inputSchema: { anyOf: [{ properties: { id: { type: 'string' } } }] } }),
    toolNamed('header', {
      inputSchema: { type: 'object', properties: { a: { type: 'object', 'x-mcp-header': '' } } },
    }),
  ];
  const content = [
    { type: 'text', text: 'Found 2.' },
    { type: 'resource', resource: { uri: 'file:///a.csv', mimeType: 'text/csv', blob: btoa('a,b') } },
  ];
  const { saved, chatOf } = await teamWith({
    tools,
    call: ({ name }) =>
      name === 'any'
        ? { content, structuredContent: { ids: [4, 5] } }
        : { content: [{ type: 'text', text: `${'a\n'.repeat(30_000)}middle\n${'z\n'.repeat(30_000)}` }] },
  });
  expect(saved).toMatchObject({ tools: [{ name: 'any' }, { name: 'either' }], leftOut: ['header'] });

  const { invoke } = chatOf();
  const pathIn = ({ text }) => /is saved in (.*)\]/.exec(text)[1];
  const result = await invoke('mcp_site_any');
  expect(result.text).toMatch(/^Found 2\.\n.*\n\{"ids":\[4,5\]\}$/);
  const long = await invoke('mcp_site_either');
  const command = `cat ${pathIn(result)}; grep middle ${pathIn(long)}`;
  expect((await invoke('terminal', { command })).text).toContain('a,bmiddle');
});

test('a large server is searched, and a call through the search is judged as the real tool', async () => {
  const tools = [
    ...Array.from({ length: 200 }, (_, index) =>
      toolNamed(`report_${index}`, { description: 'Reads a report.' }),
    ),
    toolNamed('close_issue', { description: 'Closes an issue.', annotations: {} }),
  ];
  const { offered, chatOf, call, site } = await teamWith({ tools });
  expect((await offered()).filter((name) => name.startsWith('mcp_'))).toEqual(['mcp_search', 'mcp_call']);

  const { invoke, begin } = chatOf();
  expect((await invoke('mcp_search', { query: 'close issues' })).text).toMatch(
    /^mcp_site_close_issue: Closes/,
  );
  expect((await invoke('mcp_call', { tool: 'terminal' })).text).toContain('no MCP tool "terminal"');
  const where = await begin(['mcp_call', { tool: 'mcp_site_close_issue', arguments: { id: 7 } }]);
  const item = await nextItem(call);
  expect(item.detail.approval.tool).toBe('mcp_site_close_issue');
  expect(site.calls).toEqual([]);
  await call('inbox.approve', { id: item.id });
  expect((await resultIn(call, where)).text).toBe('Ran close_issue');
  expect(site.calls).toMatchObject([{ arguments: { id: 7 } }]);
});

test('a server’s form is asked field by field, and an answer that comes after the call has ended still counts', async () => {
  const properties = {
    seats: { type: 'integer', title: 'Seats', maximum: 4 },
    meal: { type: 'string', oneOf: [{ const: 'v', title: 'Vegetarian' }] },
  };
  const params = {
    message: 'Book it?',
    requestedSchema: { type: 'object', properties, required: ['seats'] },
  };
  const { call, chatOf, set } = await teamWith({
    tools: [toolNamed('book')],
    call: (_, { mcpReq: { inputResponses } }) =>
      inputResponses
        ? { content: [{ type: 'text', text: JSON.stringify(inputResponses.form) }] }
        : { resultType: 'input_required', inputRequests: { form: { method: 'elicitation/create', params } } },
  });
  await set({ 'mcp_servers.site.timeout': 3 });
  const where = await chatOf().begin(['mcp_site_book']);
  const answer = async (text: string) => call('inbox.answer', { id: (await nextItem(call)).id, text });

  expect((await nextItem(call)).message).toBe('The MCP server site asks: Book it?\n\nSeats (1/2)');
  await answer('9');
  expect((await nextItem(call)).message).toContain('"9" does not fit');
  await answer('2');
  expect((await nextItem(call)).choices).toEqual(['Vegetarian', 'Leave empty', 'Decline']);
  await call('chat.wait', where);
  await answer('vegetarian');
  expect(JSON.parse((await resultIn(call, where)).text)).toEqual({
    action: 'accept',
    content: { seats: 2, meal: 'v' },
  });
  expect((await resultIn(call, where)).display).toMatchObject({ kind: 'answer', text: '9\n2\nvegetarian' });
});

test('a program’s question can be declined in a task, and goes when its chat is stopped', async () => {
  const { call, chatOf, set } = await startPuppets();
  await set({ 'approvals.mode': 'off' });
  await call('mcp.save', { profile: 'ada', name: 'all', target: everything });
  const name = 'mcp_all_trigger_elicitation_request';

  const where = await chatOf().begin([name]);
  await nextItem(call);
  await call('chat.stop', where);
  await expect.poll(() => call('inbox.list', {})).toEqual([]);

  const calls = [
    { name, args: {} },
    { name: 'kanban_complete', args: { summary: 'Asked.' } },
  ];
  const { id } = await call('task.create', {
    title: 'Ask',
    body: `Call: ${JSON.stringify(calls)}`,
    assignee: 'ada',
  });
  const item = await nextItem(call);
  expect(item.task).toBe(id);
  await call('inbox.answer', { id: item.id, text: 'Decline' });
  await expect.poll(async () => (await call('task.show', { id })).task.status).toBe('done');
});
