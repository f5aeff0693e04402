// The tour's job. Its moves are fixed, but what the agents write is made from what their tools really returned.
import { basename } from 'node:path';
import { type Phrase, verbatim } from '#shared/refusal.ts';

export interface Move {
  text: string;
  calls: { name: string; args: unknown }[];
}

/** What an agent has to go on. */
export interface Seen {
  /** The folder with a copy of each starter agent's persona. */
  sources: string;
  /** The files that its parent task handed over. */
  handed: string[];
  /** The files that it has read, in order and without line numbers. */
  files: { path: string; text: string }[];
  /** What its last command printed. */
  output: string;
  /** All that it has been told: messages and results. */
  heard: string;
  /** Picks the wording in the language of its task. */
  say(this: void, en: string, zh: string): string;
}

export interface Stage {
  assignee: string;
  title: Phrase;
  body: Phrase;
  check?: Phrase;
  /** Each move is null when what it needs is missing. */
  moves: ((seen: Seen) => Move | null)[];
}

export const move = (text: string, name: string, ...each: object[]): Move | null =>
  each.length > 0 ? { text, calls: each.map((args) => ({ name, args })) } : null;

const save = (text: string, path: string, head: string, parts: string[]): Move | null =>
  parts.length > 0 ? move(text, 'write_file', { path, content: `${head}\n\n${parts.join('\n')}\n` }) : null;

const finish = (text: string, file: string, summary: string): Move | null =>
  move(text, 'kanban_complete', { summary, artifacts: [file] });

const readHanded = (text: string, handed: string[], name: string): Move | null =>
  move(text, 'read_file', ...handed.filter((path) => basename(path) === name).map((path) => ({ path })));

export const matches = (text: string | undefined, pattern: RegExp): string[][] =>
  Array.from(text?.matchAll(pattern) ?? [], (match) => match.slice(1));

const NOTE = /^## (.+)\n- .+?(?:: |：)(.+)\n- .+?(?:: |：)(.+)$/gm;
const ENTRY = /^## (.+)\n\n> (.+)\n\n.*?“(.+)”$/gm;

const research: Stage = {
  assignee: 'researcher',
  title: { en: 'Find out what each agent on the team is for', zh: '弄清团队里每个智能体的职责' },
  body: {
    en: 'Your workspace holds a copy of the persona of each agent. Note the role and the first rule of each in notes.md, with the file that they came from.',
    zh: '你的工作区里有每个智能体人设的副本。请把各自的角色和第一条规则记在 notes.md 里，并注明来自哪个文件。',
  },
  check: { en: 'grep -q Source: notes.md', zh: 'grep -q 出处 notes.md' },
  moves: [
    ({ say }) =>
      move(
        say(
          'I will start by seeing which sources I have. They should be in my workspace, one file for each agent.',
          '我先看看手头有哪些资料。它们应该在我的工作区里，每个智能体一个文件。',
        ),
        'terminal',
        {
          command: 'ls *.persona.md',
        },
      ),
    ({ output, say }) =>
      move(
        say(
          'There is a persona for every agent. I will read them all at once, so that I quote only what I have opened.',
          '每个智能体都有一份人设。我一次把它们全部读完，只引用亲自打开过的内容。',
        ),
        'read_file',
        ...matches(output, /(\S+\.persona\.md)/g).map(([path]) => ({ path })),
      ),
    ({ files, say }) =>
      save(
        say(
          'Each persona opens with a role and goes on with its rules. I will note both word for word, with the source.',
          '每份人设都先写角色，再列规则。我把两者逐字记下，并注明出处。',
        ),
        'notes.md',
        say('# Notes on the team', '# 团队笔记'),
        files.flatMap(({ path, text }) =>
          matches(text, /^(.+)\n\n- (.+(?:\n {2}.+)*)/g).map(
            ([role, rule]) =>
              `## ${basename(path, '.persona.md')}\n- ${say('Role: ', '角色：')}${role}\n- ${say('First rule: ', '第一条规则：')}${rule?.replaceAll('\n ', '')}\n- ${say('Source: ', '出处：')}${path}\n`,
          ),
        ),
      ),
    ({ files, say }) =>
      finish(
        say(
          'The notes are saved. Finishing this task hands them to the writer, whose card has been waiting for mine.',
          '笔记已保存。完成这个任务，笔记就会交给撰稿人，它的卡片一直在等我。',
        ),
        'notes.md',
        say(
          `I read ${files.length} personas. notes.md quotes the role and first rule of each agent, and names its source.`,
          `我读了 ${files.length} 份人设。notes.md 摘录了每个智能体的角色和第一条规则，并注明了出处。`,
        ),
      ),
  ],
};

const write: Stage = {
  assignee: 'writer',
  title: { en: 'Write a one-page guide to the team', zh: '写一页团队指南' },
  body: {
    en: "Turn the researcher's notes into guide.md, for someone who has just opened Troupe. Keep the quotes exact.",
    zh: '把研究员的笔记写成 guide.md，读者是刚打开 Troupe 的人。引文须与原文一致。',
  },
  check: verbatim('test -s guide.md'),
  moves: [
    ({ handed, say }) =>
      readHanded(
        say(
          "My brief has the researcher's summary and the path of the notes. I will read the notes themselves before I write.",
          '任务说明里有研究员的总结和笔记的路径。动笔之前，我先读一遍笔记原文。',
        ),
        handed,
        'notes.md',
      ),
    ({ files, say }) =>
      save(
        say(
          'A newcomer wants to know whom to ask for what. I will give each agent a short entry, in the words of its own persona.',
          '新来的人想知道什么事该找谁。我给每个智能体写一小段，用它自己人设里的原话。',
        ),
        'guide.md',
        say(
          '# Meet your team\n\nChat with any of these agents, or put a task on the board and drag it to one.',
          '# 认识你的团队\n\n你可以和其中任何一个智能体聊天，也可以在看板上新建任务，再拖给它。',
        ),
        matches(files[0]?.text, NOTE).map(
          ([name, role, rule]) =>
            `## ${name}\n\n> ${role}\n\n${say('The first rule that it works by: ', '它遵循的第一条规则：')}“${rule}”\n`,
        ),
      ),
    ({ say }) =>
      finish(
        say(
          'The guide is saved in my workspace. The reviewer is next, and will check it against the sources.',
          '指南已保存在我的工作区。接下来由审核员对照原始资料核查。',
        ),
        'guide.md',
        say(
          'guide.md introduces every agent, each with two quotes from the notes.',
          'guide.md 介绍了每个智能体，各附两处来自笔记的引文。',
        ),
      ),
  ],
};

const exactly = ({ say }: Seen): string => say(': both quotes are exact', '：两处引文均与原文一致');
const differing = ({ say }: Seen): string => say(': a quote differs', '：有引文与原文不符');

const verdicts = (seen: Seen): string[] =>
  matches(seen.heard, new RegExp(`^> (\\S+(?:${exactly(seen)}|${differing(seen)}))$`, 'gm')).flat();

/** How the goal of each of the reviewer's subagents begins. */
export const CHECK_QUOTES: Phrase = { en: 'Check the quotes of ', zh: '核对引文：' };

/** What each of the reviewer's subagents does. All that it knows is its goal and context. */
export const checkQuotes: Stage['moves'] = [
  ({ heard, say }) =>
    move(
      say('I will open the persona that I was pointed to.', '我来打开指定的那份人设。'),
      'read_file',
      ...matches(heard, /^(?:Persona: |人设：)(.+)$/gm).map(([path]) => ({ path })),
    ),
  (seen) => {
    const [persona] = seen.files;
    if (!persona) return null;
    const source = persona.text.replaceAll('\n ', '');
    const exact = matches(seen.heard, /^(?:Quote: |引文：)(.+)$/gm).every(([quote = '']) =>
      source.includes(quote),
    );
    return {
      text: `${basename(persona.path, '.persona.md')}${exact ? exactly(seen) : differing(seen)}`,
      calls: [],
    };
  },
];

const review: Stage = {
  assignee: 'reviewer',
  title: { en: 'Check the guide against its sources', zh: '对照原始资料核查指南' },
  body: {
    en: 'Compare each quote in the guide with the persona that it came from, and put your findings in review.md.',
    zh: '把指南里的每处引文与对应的人设比对，并把结果写进 review.md。',
  },
  check: { en: '! grep differs review.md', zh: '! grep 不符 review.md' },
  moves: [
    ({ handed, say }) =>
      readHanded(
        say(
          'A summary is a claim and not evidence, so I will open the guide itself first.',
          '总结只是说法，不是证据，所以我先打开指南本身。',
        ),
        handed,
        'guide.md',
      ),
    ({ files, sources, say }) =>
      move(
        say(
          'Every entry quotes a persona twice, and each can be checked by itself. I will give each to a subagent.',
          '每个条目引用了两处人设，而且可以分开核对。我把每个条目交给一个子智能体。',
        ),
        'delegate_task',
        {
          toolsets: ['file'],
          tasks: matches(files[0]?.text, ENTRY).map(([name, ...quotes]) => ({
            goal: `${say(CHECK_QUOTES.en, CHECK_QUOTES.zh)}${name}`,
            context: [
              `${say('Persona: ', '人设：')}${sources}/${name}.persona.md`,
              ...quotes.map((quote) => `${say('Quote: ', '引文：')}${quote}`),
            ].join('\n'),
          })),
        },
      ),
    (seen) =>
      save(
        seen.say(
          'Each subagent has compared its quotes with their source, word for word. I will write down what they found.',
          '各个子智能体已把引文和原文逐字比对过。我把结果记下来。',
        ),
        'review.md',
        seen.say('# Review of guide.md', '# guide.md 的审核结果'),
        verdicts(seen).map((verdict) => `- ${verdict}`),
      ),
    (seen) => {
      const all = verdicts(seen);
      const exact = all.filter((verdict) => verdict.endsWith(exactly(seen))).length;
      return finish(
        seen.say(
          'The review is saved. Mine is the last task of the plan, so finishing it wakes the lead.',
          '审核结果已保存。我的任务是计划里的最后一个，完成后就会唤醒负责人。',
        ),
        'review.md',
        seen.say(
          `${exact} of ${all.length} entries quote their source exactly; see review.md.`,
          `${all.length} 个条目中有 ${exact} 个的引文与原文完全一致；详见 review.md。`,
        ),
      );
    },
  ],
};

export const stages: Stage[] = [research, write, review];
