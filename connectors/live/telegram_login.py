"""Makes the login file that `telegram:CHANNEL` needs: python -m trollwatch.connectors.live.telegram_login FILE"""

import asyncio
import os
from typing import Any

import click
from telethon import TelegramClient


async def log_in(file: str, api_id: int, api_hash: str) -> str:
    """Asks for the phone number, the code and any password, and returns the name of the file written."""
    client: Any = TelegramClient(file, api_id, api_hash)
    async with client:
        return client.session.filename


@click.command(help="Logs a phone account in to Telegram, and saves the login as FILE.")
@click.argument("file")
@click.option("--telegram-api-id", type=int, envvar="TROLLWATCH_TELEGRAM_API_ID", prompt=True)
@click.option("--telegram-api-hash", envvar="TROLLWATCH_TELEGRAM_API_HASH", prompt=True, hide_input=True)
def main(file: str, telegram_api_id: int, telegram_api_hash: str) -> None:
    os.umask(0o077)  # the file gives full control of the account
    click.echo(f"Set TROLLWATCH_TELEGRAM_LOGIN={asyncio.run(log_in(file, telegram_api_id, telegram_api_hash))}")


if __name__ == "__main__":
    main()
