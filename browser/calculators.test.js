// Every calculator gives the command's numbers, through both transports.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { command, eachTransport, enter, shownReport } from './harness.js';

eachTransport('calculators', (app) => {
  test('Key shows the partition, the working and every client', async () => {
    const page = await app.open('key');
    assert.deepEqual(await shownReport(page), command('locate', 'user-42', '-p', '12', '--explain', '--all-clients'));

    await enter(page, 'keys', '9007199254740993');
    await enter(page, 'key-type', 'long');
    await enter(page, 'client', 'sarama');
    const want = command('locate', '9007199254740993', '-p', '12', '--key-type', 'long', '--client', 'sarama', '--explain', '--all-clients');
    assert.deepEqual(await shownReport(page), want);
    assert.equal(await page.locator('.figures dd').first().textContent(), String(want.results[0].partition));
  });
});
