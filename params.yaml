# Churnwatch's settings. Secrets come from the environment, never from here:
# FRED_API_KEY, SMTP_USER, SMTP_PASSWORD, SMTP_CLIENT_SECRET, SMTP_REFRESH_TOKEN,
# CHURNWATCH_DATABASE_URL, CHURNWATCH_OUTPUT_URL and CHURNWATCH_API_TOKEN.

workspace:
  # Names the Prefect deployments, and ends each email's subject. With null, the folder's name.
  name: null

# What each column of the extracts is for. `churnwatch init` works it out.
columns:
  # Identifies a customer. With null, trends, closures, suppression and control groups are off.
  key: customer_id
  # Says who left. With null, labels come from closures_* files.
  label: null
  # The label's value for those who left, and its values for those who stayed.
  churned: '1'
  stayed: ['0']
  # What the model learns from. A date counts as the months from it to the extract's date.
  numbers: [credit_score]
  categories: [region, segment]
  dates: []
  # Columns that are never learned from, each with its reason. This overrules the lists above.
  excluded: {full_name: a name, sex: a protected attribute (sex)}
  # Those of them that are protected attributes, which `profile` shows.
  protected: [sex]
  # Values that mean "unknown", such as {credit_score: [-1, 9999]}. Other columns have -999, -9999, ...
  placeholders: {}
  # Columns besides tenure and dates that move with the calendar. They never count as drift.
  calendar: []
  # How long the customer has been with the bank, in years, months or days. Macro features need it.
  tenure: null
  tenure_unit: months
  # Gives a customer's value; see retention.margin.
  balance: null
  # For the audit by sex and age band. The age may be a date of birth.
  age: null
  sex: sex

# How files are read, where a file can't say for itself. A message tells you when one is needed.
input:
  # day_first or month_first: decides 03/04/2026.
  date_order: null
  # '.' or ',': decides 1,234.
  decimal: null
  # The sheet to read, where several could be the table.
  sheet: null
  # The code page of text that is not Unicode, such as cp1250. null is Windows-1252.
  encoding: null
  # A renamed column: its new header, and its name in these settings, such as {Kontostand: Saldo}.
  aliases: {}
  # SQL that `run` saves to the inbox once a month, from CHURNWATCH_DATABASE_URL. It may use :as_of.
  query: null

# Raw tables, in place of extracts. `churnwatch init` works them out, and their features need no listing.
tables:
  # What leaving means within labels.horizon_months: closed, dormant or either.
  churn: either
  # Closing the last of these products is leaving. With none, it is closing the last account.
  main_products: []
  # The first month of the events.
  since: '2024-01-31'
  # Features of your own: a name, and SQL that gives the customer and a number.
  features: {}
  # For each table, how its files' names start and what its columns are for. A `query` fetches it monthly.
  customers: {name: customers, customer: customer_id, born: birth_date}
  accounts: {name: accounts, account: account_id, customer: customer_id, product: product, opened: opened_on,
      closed: closed_on, reason: closing_reason, balance: balance}
  links: null
  # The first is the main one. Kinds that are by_bank, and tables that are no activity, don't end a silence.
  events: [
      {name: transactions, account: account_id, time: booked_on, amount: amount, in_and_out: true, kind: [type],
          followed: [card, salary, transfer, cash], by_bank: [account fee, interest]},
      {name: logins, customer: customer_id, time: logged_in_on},
      {name: complaints, customer: customer_id, time: raised_on, activity: false}]

inbox:
  # An extract with this share fewer rows than the last is broken.
  max_row_fall: 0.3
  # The next extract is overdue when the newest is this many days old. null never says so.
  overdue_days: 45

# Labels from closures_* files.
labels:
  # A customer has churned if they close within this many months of the extract.
  horizon_months: 6
  # Reasons for closing that aren't churn.
  not_churn: [deceased, death, died, closed by bank, closed by the bank]
  # The closures' columns. With null they are found by their content.
  closure_date: null
  closure_reason: null
  closure_product: null
  # Where closures are of accounts: the products whose closure means that the customer has left, or [any].
  leaving_products: []

# Which rows are learned from.
history:
  # The share of customers in each fold. A model that was fitted without the fold judges them.
  reserved_share: 0.2
  # How many of the newest labelled extracts are used.
  extracts: 12
  # Rows weigh half as much for each this many newer extracts. null weighs all alike.
  half_life: 2
  # Past this many rows, a stable sample of customers is used.
  max_rows: 1000000
  # How many of the newest extracts the backtest is run on.
  backtests: 3

features:
  # Each is a name and two numbers to divide, such as {balance_to_income: [balance, monthly_income]}.
  ratios: {}
  # Numbers whose change since earlier extracts is a feature, and over how many months.
  trends: []
  trend_months: [1, 3]

# Economic series. They come from FRED when FRED_API_KEY is set: read FRED's terms first.
macro:
  series: [CUUR0000SA0R, DFF, HOUST, MPRIME, UNRATE]
  # A folder of files named after the series, used without a key.
  folder: data/macro
  # The folder's series are simulated: they are marked so, and FRED is never called.
  simulated: true
  # Days from a value's date to its publication, where no release date is known.
  lag_days: {CUUR0000SA0R: 47, DFF: 4, HOUST: 52, MPRIME: 35, UNRATE: 42}
  # How many days a value stands in for a later one that is overdue.
  carry_days: 92
  # How long each try at FRED may take, and how many more tries follow a failure.
  timeout_seconds: 20
  retries: 2

training:
  # The families that compete. Also: cart, c50, chaid, bayes_net, svm, two_stage and linear.
  families: [logistic, forest, network, boosting]
  # Values that tuning must leave alone, by family, such as {boosting: {depth: 4}}.
  parameters: {}
  # Trials spent on tuning the leaders. 0 keeps each family's defaults.
  trials: 5
  # Validation folds, grouped by customer.
  folds: 3
  # none, smote, adasyn or combined: made-up churners, added inside the training folds only.
  resampling: none
  # Whether churners weigh as much in all as those who stayed.
  class_weights: false
  # Feature steps that are fitted before the model, in order: decorrelate, clusters, select, hybrid_select.
  steps: []
  # The final model is fitted on at most this many rows.
  max_rows: 1000000
  seed: 0

# When an extract is broken. The contract itself is learned from the training data.
validation:
  # The rise in a column's share of empty cells.
  max_null_rise: 0.15
  # The share of rows with a category that training never saw.
  max_unseen_share: 0.2
  # Your word on a column: min, max, allowed, max_null_share or skip, such as {age: {min: 18, max: 110}}.
  overrides: {}
  # The share of rows that may break an override.
  max_violation_share: 0.01

# When the customers have changed.
drift:
  # A smaller extract is too_few_rows.
  min_rows: 200
  # The Jensen-Shannon distance that matters in a column of typical importance. Higher alarms less.
  min_distance: 0.07
  # The change in two columns' correlation that matters, as after a bad join.
  min_correlation_change: 0.15
  # At most this share of unchanged extracts alarm.
  false_alarm_rate: 0.01

retraining:
  # A fall in the measured ROC AUC of the scores as issued that counts as decay.
  min_auc_drop: 0.02
  # A model is challenged at least this often.
  max_age_months: 12
  # Months that pass after a challenge that showed little to gain, before a cause that lasts starts another.
  rest_months: 2

promotion:
  # automatic, or manual: a winner waits for `churnwatch approve`.
  approval: automatic
  # How sure the gate must be that the challenger is better.
  confidence: 0.975
  # How many of the newest labelled extracts the two are compared on.
  extracts: 2

# The call list is ranked by probability x value x save_rate - contact_cost.
retention:
  # Calls on each list, and the most that they may cost in all.
  capacity: 500
  budget: null
  # The cost of one call, in the extract's currency.
  contact_cost: 10
  # The share of would-be leavers whom a call keeps.
  save_rate: 0.3
  # A column with each customer's whole value. With null, the four settings below give it.
  value_column: null
  # A customer earns base_value plus margin x balance a year, for lifetime_years, discounted yearly.
  base_value: 100
  margin: 0.02
  lifetime_years: 5
  discount_rate: 0.1
  # Nobody is listed again within this many days.
  cool_off_days: 90
  # The share that is held back at random, on top of the capacity, to measure what the calls achieve.
  control_share: 0.1
  # The probabilities at which these risk tiers start.
  medium_risk: 0.15
  high_risk: 0.3
  # Columns of the extract to copy to the list, such as a name or a phone number.
  carry: []
  # A column, or a word in its name, and what to do when that column is a reason.
  actions:
    inactive: Reactivate the dormant account
    active: Check that the account is still in use
    transactions: Ask how the account is being used
    products: Review the products held
    complaints: Follow up on service and complaints
    balance: Review savings and rates
  default_action: Make a personal call
  # Offers, of which each listed customer is drawn one. Each has a cost on top of the call, and may be limited:
  #   fee waiver: {cost: 15}
  #   better rate: {cost: 30, only: {balance: {at_least: 1000}, segment: [Affluent, Private]}}
  offers: {}
  # What advisers can pick as a call's outcome, in the workbook.
  outcomes: [accepted, declined, undecided, leaving]
  # Learn the save rate, and whom each offer moves, from the control groups.
  learn: true
  # The share of customers and offers that is left to chance while an uplift model ranks the list.
  explore_share: 0.15
  # A column, such as the adviser or the branch, each of whose values gets a list of its own.
  adviser_column: null
  # Calls for each of them (null is an even share of the capacity), and those who take more or fewer, by name.
  adviser_capacity: null
  adviser_capacities: {}
  # The column that `results` is split by. With null it is `segment` if there is one, or else the risk tier.
  segment_column: null
  # A folder, such as a shared drive, that the lists are copied to.
  deliver_to: null

output:
  # A table at CHURNWATCH_OUTPUT_URL for each cycle's scores, such as crm.churn_scores.
  table: null

email:
  # The SMTP server. With null, each email is only saved as an .eml file.
  host: null
  port: 587
  # starttls, tls or none. Certificates are verified, and a password is never sent without TLS.
  security: starttls
  sender: churnwatch@localhost
  # The retention team's addresses.
  to: []
  # The data scientist's addresses, for failures and for whatever else needs them.
  technical: []
  # The call list holds customers, so by default it stays in the workspace.
  attach_call_list: false
  # Evidently's own page, about 4 MB.
  attach_evidently: false
  # To log in by OAuth instead of SMTP_PASSWORD. With null, the scope is Exchange Online's.
  token_url: null
  client_id: null
  scope: null

# For `churnwatch serve`.
schedule:
  # When the inbox is looked at. Monitoring starts a retraining by itself when one is called for.
  cron: 0 6 * * *
  # When to train regardless. With null, that deployment runs only when you start it.
  retraining_cron: null
  timezone: UTC
  # Of the local Prefect server.
  port: 4200

compute:
  # A Dask scheduler, such as tcp://10.0.0.5:8786. With null, everything runs on this machine.
  dask_scheduler: null
  # Rows in each piece of work.
  partition_rows: 500000
  # How long a query, or a write to output.table, may wait for a lock, and how long it may take in all.
  lock_timeout_seconds: 60
  query_timeout_seconds: 3600
