import { Download, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import type { ProfileDetail } from '#shared/profile.ts';
import type { Skill, SkillDetail } from '#shared/skill.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { reveal } from '../paths.ts';
import { ToolsetOff } from '../profile/ToolsetOff.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Input } from '../ui/Input.tsx';
import { confirm, showOverlay } from '../ui/overlay.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { Switch } from '../ui/Switch.tsx';
import { AddSkills } from './AddSkills.tsx';
import { SkillDialog } from './SkillDialog.tsx';
import { t } from './strings.ts';

const showEditor = (profile: string, skill?: SkillDetail): void =>
  showOverlay((close) => <SkillDialog profile={profile} skill={skill} close={close} />);

function SkillRow({ profile, skill }: { profile: string; skill: Skill }): ReactNode {
  const { name, description, path, enabled, problem } = skill;

  async function edit(): Promise<void> {
    const detail = await perform('skill.show', { profile, name });
    if (detail) showEditor(profile, detail);
  }

  async function remove(): Promise<void> {
    const question = {
      title: t('delete', { name }),
      description: t('deleteHint'),
      action: t('deleteAction'),
    };
    const deleted =
      (await confirm({ ...question, danger: true })) && (await perform('skill.delete', { profile, name }));
    if (!deleted) return;
    toast(t('deleted', { name }), {
      action: { label: t('showFolder'), onClick: () => reveal(deleted.trash) },
    });
  }

  return (
    <Row
      title={
        <>
          {name} {!path && <span className="ml-1 text-xs font-normal text-dim">{t('builtIn')}</span>}
        </>
      }
      below={
        <p className={`text-xs ${problem ? 'text-danger' : 'line-clamp-2 text-dim'}`}>
          {problem ? say(problem) : description}
        </p>
      }
    >
      {path && <IconButton icon={Trash2} label={t('delete', { name })} onClick={remove} />}
      <IconButton icon={Pencil} label={t('edit', { name })} onClick={edit} />
      <Switch
        aria-label={t('use', { name })}
        checked={enabled && !problem}
        disabled={problem !== null}
        onChange={(on) => perform('skill.enable', { profile, name, enabled: on })}
      />
    </Row>
  );
}

export function SkillsTab({ profile: detail }: { profile: ProfileDetail }): ReactNode {
  const profile = detail.name;
  const query = useHostQuery('skill.list', { profile }, ['profiles.changed']);
  const [search, setSearch] = useState('');
  const matches = ({ name, description }: Skill): boolean =>
    `${name} ${description}`.toLowerCase().includes(search.trim().toLowerCase());

  return (
    <Section title={t('skills')} hint={t('hint')}>
      <ToolsetOff profile={detail} toolset="skills" />
      <div className="flex items-center gap-2">
        <Input
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        <Button icon={Plus} onClick={() => showEditor(profile)}>
          {t('new')}
        </Button>
        <Button
          icon={Download}
          onClick={() => showOverlay((close) => <AddSkills profile={profile} close={close} />)}
        >
          {t('add')}
        </Button>
      </div>
      <Loaded query={query}>
        {(skills) =>
          skills.some(matches) ? (
            <Rows>
              {skills.filter(matches).map((skill) => (
                <SkillRow key={skill.path ?? skill.name} profile={profile} skill={skill} />
              ))}
            </Rows>
          ) : (
            <p className="text-dim">{t('noMatch')}</p>
          )
        }
      </Loaded>
    </Section>
  );
}
