# The Slack app, for Socket Mode. Paste it under "Create New App > From a manifest".
display_information:
  name: paperbot
  description: Finds conference papers, answers with quotations, and posts a paper a day.
features:
  bot_user:
    display_name: paperbot
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
  - command: /paper
    description: Find a paper, or ask a question
    should_escape: true
    usage_hint: title, description, author, link or question
  - command: /area
    description: See the library's areas, or one topic
    should_escape: true
    usage_hint: '[topic]'
  - command: /daily
    description: Today's paper, and this channel's subscriptions
    should_escape: true
    usage_hint: '[subscribe 09:00 weekdays topics | status]'
  - command: /reading
    description: Your reading list
    should_escape: true
  shortcuts:
  - name: Add linked papers
    type: message
    callback_id: add_papers
    description: Shows the papers that a message links to or attaches, and adds those that are new
  unfurl_domains:
  - arxiv.org
  - openreview.net
  - proceedings.mlr.press
  - aclanthology.org
oauth_config:
  scopes:
    bot:
    - commands
    - chat:write
    - chat:write.public
    - app_mentions:read
    - im:history
    - im:write
    - files:write
    - files:read
    - reactions:write
    - users:read
    - links:read
    - links:write
    - channels:history
    - groups:history
    - mpim:history
    - channels:read
    - groups:read
    - im:read
    - mpim:read
settings:
  event_subscriptions:
    bot_events:
    - app_home_opened
    - app_mention
    - app_uninstalled
    - link_shared
    - member_joined_channel
    - message.im
    - tokens_revoked
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
