import { TASKS } from './commands/tasks.ts';
import { serve } from './worker/serve.ts';

serve(TASKS);
