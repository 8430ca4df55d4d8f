import type { Command } from 'commander';
import type { VerifyOptions } from '../run/verify/verify.ts';
import { addDrawFlags, addExample, addGameFlags, addJobsFlag, addJsonFlag, addOutFlag } from './flags.ts';
import { finish, note } from './output.ts';

export function registerVerify(program: Command): void {
  const command = program
    .command('verify')
    .description('load every mission of an install and report what could not be read or drawn');
  addGameFlags(command).option('--contact-sheet', 'also draw each mission, into contact-sheet.png');
  addJsonFlag(addJobsFlag(addOutFlag(addDrawFlags(command))));
  addExample(command, 'verify --root "C:\\Games\\Parkan" > report.txt').action(
    async ({ json, ...options }: VerifyOptions & { json?: boolean }) => {
      const { contactSheetPath, verify } = await import('../run/verify/verify.ts');
      const { verificationText } = await import('../run/verify/verify-text.ts');
      const result = await verify(options);
      if (result.hasContactSheet) note(`wrote ${contactSheetPath(options)}`);
      finish({ value: result, text: verificationText(result), exitCode: result.exitCode }, json);
    },
  );
}
