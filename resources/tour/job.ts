// The tour's job. Its moves are fixed, but what the agents write is made from what their tools really returned.
import { basename } from 'node:path';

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
}

export interface Stage {
  assignee: string;
  title: string;
  body: string;
  checks?: string[];
  /** Each move is null when what it needs is missing. */
  moves: ((seen: Seen) => Move | null)[];
}

export const move = (text: string, name: string, ...each: object[]): Move | null =>
  each.length > 0 ? { text, calls: each.map((args) => ({ name, args })) } : null;

const save = (text: string, path: string, head: string, parts: string[]): Move | null =>
  parts.length > 0 ? move(text, 'write_file', { path, content: `${head}\n\n${parts.join('\n')}\n` }) : null;

const finish = (text: string, file: string, summary: string): Move | null =>
  move(text, 'kanban_complete', { summary, artifacts: [file] });

const readHanded = (text: string, { handed }: Seen, name: string): Move | null =>
  move(text, 'read_file', ...handed.filter((path) => basename(path) === name).map((path) => ({ path })));

export const matches = (text: string | undefined, pattern: RegExp): string[][] =>
  Array.from(text?.matchAll(pattern) ?? [], (match) => match.slice(1));

const NOTE = /^## (.+)\n- Role: (.+)\n- First rule: (.+)$/gm;
const ENTRY = /^## (.+)\n\n> (.+)\n\n.*“(.+)”$/gm;

const research: Stage = {
  assignee: 'researcher',
  title: 'Find out what each agent on the team is for',
  body: 'Your workspace holds a copy of the persona of each agent. Note the role and the first rule of each in notes.md, with the file that they came from.',
  checks: ['grep -q Source: notes.md'],
  moves: [
    () =>
      move(
        'I will start by seeing which sources I have. They should be in my workspace, one file for each agent.',
        'terminal',
        {
          command: 'ls *.persona.md',
        },
      ),
    ({ output }) =>
      move(
        'There is a persona for every agent. I will read them all at once, so that I quote only what I have opened.',
        'read_file',
        ...matches(output, /(\S+\.persona\.md)/g).map(([path]) => ({ path })),
      ),
    ({ files }) =>
      save(
        'Each persona opens with a role and goes on with its rules. I will note both word for word, with the source.',
        'notes.md',
        '# Notes on the team',
        files.flatMap(({ path, text }) =>
          matches(text, /^(.+)\n\n- (.+(?:\n {2}.+)*)/g).map(
            ([role, rule]) =>
              `## ${basename(path, '.persona.md')}\n- Role: ${role}\n- First rule: ${rule?.replaceAll('\n ', '')}\n- Source: ${path}\n`,
          ),
        ),
      ),
    ({ files }) =>
      finish(
        'The notes are saved. Finishing this task hands them to the writer, whose card has been waiting for mine.',
        'notes.md',
        `I read ${files.length} personas. notes.md quotes the role and first rule of each agent, and names its source.`,
      ),
  ],
};

const write: Stage = {
  assignee: 'writer',
  title: 'Write a one-page guide to the team',
  body: "Turn the researcher's notes into guide.md, for someone who has just opened Troupe. Keep the quotes exact.",
  checks: ['test -s guide.md'],
  moves: [
    (seen) =>
      readHanded(
        "My brief has the researcher's summary and the path of the notes. I will read the notes themselves before I write.",
        seen,
        'notes.md',
      ),
    ({ files }) =>
      save(
        'A newcomer wants to know whom to ask for what. I will give each agent a short entry, in the words of its own persona.',
        'guide.md',
        '# Meet your team\n\nChat with any of these agents, or put a task on the board and drag it to one.',
        matches(files[0]?.text, NOTE).map(
          ([name, role, rule]) => `## ${name}\n\n> ${role}\n\nThe first rule that it works by: “${rule}”\n`,
        ),
      ),
    ({ files }) =>
      finish(
        'The guide is saved in my workspace. The reviewer is next, and will check it against the sources.',
        'guide.md',
        `guide.md introduces ${matches(files[0]?.text, NOTE).length} agents, each with two quotes from the notes.`,
      ),
  ],
};

const EXACT = 'both quotes are exact';

const verdicts = ({ heard }: Seen): string[] =>
  matches(heard, /^> (\w+: (?:both quotes|a quote) .+)$/gm).flat();

/** What each of the reviewer's subagents does. All that it knows is its goal and context. */
export const checkQuotes: Stage['moves'] = [
  ({ heard }) =>
    move(
      'I will open the persona that I was pointed to.',
      'read_file',
      ...matches(heard, /^Persona: (.+)$/gm).map(([path]) => ({ path })),
    ),
  ({ heard, files: [persona] }) => {
    if (!persona) return null;
    const source = persona.text.replaceAll('\n ', '');
    const exact = matches(heard, /^Quote: (.+)$/gm).every(([quote = '']) => source.includes(quote));
    return {
      text: `${basename(persona.path, '.persona.md')}: ${exact ? EXACT : 'a quote differs'}`,
      calls: [],
    };
  },
];

const review: Stage = {
  assignee: 'reviewer',
  title: 'Check the guide against its sources',
  body: 'Compare each quote in the guide with the persona that it came from, and put your findings in review.md.',
  checks: ['! grep differs review.md'],
  moves: [
    (seen) =>
      readHanded(
        'A summary is a claim and not evidence, so I will open the guide itself first.',
        seen,
        'guide.md',
      ),
    ({ files, sources }) =>
      move(
        'Every entry quotes a persona twice, and each can be checked by itself. I will give each to a subagent.',
        'delegate_task',
        {
          toolsets: ['file'],
          tasks: matches(files[0]?.text, ENTRY).map(([name, ...quotes]) => ({
            goal: `Check the quotes of ${name}`,
            context: [
              `Persona: ${sources}/${name}.persona.md`,
              ...quotes.map((quote) => `Quote: ${quote}`),
            ].join('\n'),
          })),
        },
      ),
    (seen) =>
      save(
        'Each subagent has compared its quotes with their source, word for word. I will write down what they found.',
        'review.md',
        '# Review of guide.md',
        verdicts(seen).map((verdict) => `- ${verdict}`),
      ),
    (seen) => {
      const all = verdicts(seen);
      return finish(
        'The review is saved. Mine is the last task of the plan, so finishing it wakes the lead.',
        'review.md',
        `${all.filter((verdict) => verdict.endsWith(EXACT)).length} of ${all.length} entries quote their source exactly; see review.md.`,
      );
    },
  ],
};

export const stages: Stage[] = [research, write, review];
