import { homedir, tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { exclusionPattern } from '../config/exclusions.ts';
import type { Config } from '../config/schema.ts';
import type { Git } from '../system/git/git.ts';
import { packageFile } from '../system/package-files.ts';
import { openDisk } from './disk.ts';
import { portablePath } from './locations.ts';
import type { Places, Policy } from './policy.ts';

/** The folders of a work tree. */
export type Repository = Pick<Git, 'root' | 'gitDir' | 'commonDir' | 'stateDir'>;

type PolicyRequest = Pick<Policy, 'places' | 'role' | 'phase' | 'branch'> & { config: Config };

const FOLDER_VARIABLES =
  /^(APPDATA|LOCALAPPDATA|PROGRAMDATA|PROGRAMFILES|SYSTEMROOT|SYSTEMDRIVE|WINDIR|DOTNET_ROOT|NUGET_PACKAGES|CODEX_HOME|XDG_\w+_HOME)$/;
const CACHES_IN_HOME = [
  '.nuget/packages',
  '.cache',
  '.npm',
  '.local/share/NuGet',
  'AppData/Local/NuGet',
  'AppData/Local/Temp',
];

export function buildPolicy({ places, config, role, phase, branch }: PolicyRequest): Policy {
  const { guard, tdd, testProjects } = config;
  return {
    role,
    phase,
    branch,
    places,
    settings: guard,
    protectedPatterns: guard.protectedPaths
      .flatMap((glob) => [glob, `${glob}/**`])
      .map((glob) => picomatch.makeRe(glob, { dot: true }).source),
    tests: {
      folders: testProjects.map((project) => posix.dirname(project)),
      names: tdd.pairing === 'covered' ? [] : tdd.testNames,
      exempt: tdd.exclude.map(({ path }) => path),
      exemptPatterns: tdd.exclude.map((entry) => exclusionPattern(entry).source),
      newFilesOnly: tdd.pairing === 'new-files',
    },
  };
}

/** The places of this machine. The variables of both Windows and POSIX are filled in, to read any shell. */
export function findPlaces({ root, gitDir, commonDir, stateDir }: Repository): Places {
  const disk = openDisk();
  const real = (path: string): string => disk.realPath(portablePath(path)).replace(/(?<=.)\/$/, '');
  const [home, temp] = [real(homedir()), real(tmpdir())];
  const inherited = Object.entries(process.env)
    .map(([name, value = '']): [string, string] => [name.toUpperCase(), value])
    .filter(([name, value]) => value !== '' && FOLDER_VARIABLES.test(name));
  const caches = [...CACHES_IN_HOME.map((cache) => join(home, cache)), process.env.NUGET_PACKAGES ?? ''];
  return {
    root: real(root),
    home,
    git: [gitDir, commonDir].map(real),
    state: real(stateDir),
    installation: real(packageFile()),
    scratch: [temp, '/tmp', '/var/tmp', ...caches.filter(Boolean)].map(real),
    environment: { ...usualVariables(real(root), home, temp), ...Object.fromEntries(inherited) },
  };
}

export function usualVariables(root: string, home: string, temp: string): Record<string, string> {
  return {
    HARNESS_ROOT: root,
    HOME: home,
    USERPROFILE: home,
    HOMEPATH: home,
    PROFILE: `${home}/Documents/PowerShell/profile.ps1`,
    APPDATA: `${home}/AppData/Roaming`,
    LOCALAPPDATA: `${home}/AppData/Local`,
    TEMP: temp,
    TMP: temp,
    TMPDIR: temp,
    SHELL: '/bin/sh',
    HOSTNAME: 'localhost',
    COMPUTERNAME: 'localhost',
    SYSTEMDRIVE: 'c:',
    SYSTEMROOT: 'c:/Windows',
    WINDIR: 'c:/Windows',
    COMSPEC: 'c:/Windows/System32/cmd.exe',
    PROGRAMFILES: 'c:/Program Files',
    PROGRAMDATA: 'c:/ProgramData',
  };
}
